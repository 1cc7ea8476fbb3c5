import numpy as np
import pandas as pd
import pytest

from subtyper.describe.identifiers import find_identifiers

random = np.random.default_rng(0)
N = 60
DATES = pd.to_datetime(random.integers(0, 9000, N), unit="D")
NAMES = [f"{first} {last}" for first in ("Ana", "Bo", "Émile", "Di", "Ed") for last in ("Aa", "Bb", "Cc", "Dd")] * 3


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[(name, np.arange(N) % 7) for name in ("mrn", "MRN", "Hospital No.", "medicalRecordNumber", "patient_id")],
        *[(name, np.arange(N) % 7) for name in ("subject", "NHS_number", "year_of_birth", "DOB", "zip", "PatientName")],
        ("surname", ["Aa", "Bb"] * 30),
        ("ref", random.integers(10**6, 10**7, N)),
        ("ref", random.integers(10**6, 10**7, 15).repeat(4).astype(float)),
        ("ref", random.integers(10**6, 10**7, N).astype(str)),
        ("ref", 4001 + random.permutation(N)),
        ("who", NAMES),
        ("seen", DATES.strftime("%Y-%m-%d")),
        ("seen", DATES.strftime("%d/%m/%Y")),
        ("seen", DATES.strftime("%Y%m%d").astype(int)),
        ("contact", [f"p{number % 12}@example.org" for number in range(N)]),
        ("code", [f"P-{number % 20:07}" for number in range(N)]),
    ],
)
def test_identifiers_are_known_by_name_or_by_values(name, values):
    assert list(find_identifiers(pd.DataFrame({name: values}))) == [name]


def test_measurements_classes_and_batches_are_none():
    columns = {
        "age": random.integers(20, 90, N),
        "birth_weight": random.integers(2500, 4500, N),
        "days_to_birth": -random.integers(10_000, 30_000, N),
        "total_reads": random.integers(2 * 10**7, 6 * 10**7, N),
        "os_days": random.integers(1, 4000, N),
        "injection_order": np.arange(N),
        "diagnosis_year": 2000 + np.arange(N) % 15,
        "purity": random.random(N),
        "case": np.arange(N) % 2,
        "batch_id": np.arange(N) % 12,
        "group_id": np.arange(N) % 3,
        "run_date": DATES[:4].repeat(15).astype(str),
        "subtype_name": ["Luminal A", "Basal Like", "Normal Like"] * 20,
        "family_history": ["yes", "no", "maybe"] * 20,
        "ER_status": ["Positive", "Negative", None] * 20,
    }
    assert find_identifiers(pd.DataFrame(columns)) == {}
