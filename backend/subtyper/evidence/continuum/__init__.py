"""Groups against a continuum, judged on the leading principal components."""
