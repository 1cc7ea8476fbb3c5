import pytest

from tests.describe.cohorts import analyse
from tests.predict.cohorts import cohort


@pytest.fixture(scope="session")
def first():
    frame, truth = cohort((45, 35, 25), seed=0)
    result = analyse(frame, k=3)
    assert result.labels().tolist() == truth.tolist()
    return result
