"""Controls that several figures share."""

from subtyper.describe.associations import annotation_names
from subtyper.present.catalogue import Control

SAMPLE = Control("sample", "Find a sample", "sample", in_file_name=False)
FEATURE = Control("feature", "Find a feature", "feature")
ANNOTATION = Control(
    "annotation", "Annotation", "choice", lambda result: annotation_names(result.cohort), "The clearest"
)
