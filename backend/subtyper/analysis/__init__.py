"""The pipeline, its Result, storage and comparisons."""
