"""The groups against annotations, survival and a second cohort."""
