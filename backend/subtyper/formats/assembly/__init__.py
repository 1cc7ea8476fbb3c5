"""From what a layout found to a Dataset: annotations joined, gaps, totals and controls recognised."""
