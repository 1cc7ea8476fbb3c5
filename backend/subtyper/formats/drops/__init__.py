"""Several files, sheets or objects given together: which matrices they offer, and which one is read."""
