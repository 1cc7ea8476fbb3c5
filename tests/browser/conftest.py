import numpy as np
import pandas as pd
import pytest

from tests.browser.driving import KEY, Visitor, chromium
from tests.services import embedded


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A closed server. Each visitor is another owner, so tests can share it."""
    with embedded(tmp_path_factory.mktemp("site"), access_key=KEY) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, site):
    """Makes visitors to the module's `site`. A fault that any of them met fails the test."""
    visitors = []

    def new_visitor(**options):
        visitors.append(Visitor(browser, site.url, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def enter(visit):
    def visitor_with_key(**options):
        visitor = visit(**options)
        assert visitor.context.request.post("/api/v1/session", data={"access_key": KEY}).ok
        return visitor

    return visitor_with_key


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Simulated genus counts for groups of 24, 18 and 12 patients, their annotations, and one new patient of each."""
    folder, rng = tmp_path_factory.mktemp("files"), np.random.default_rng(0)
    groups = np.r_[np.repeat([0, 1, 2], [24, 18, 12]), 0, 1, 2]
    means = np.where(np.arange(30) // 6 == groups[:, None], 300, 20)
    samples = ["=1+1", "<a href=x>2</a>", "007", *(f"P{number:02}" for number in range(3, len(groups)))]
    counts = pd.DataFrame(rng.poisson(means), index=samples, columns=[f"Genus{number:02}" for number in range(30)])
    counts.iloc[:-3].T.to_csv(folder / "counts.tsv", sep="\t", index_label="genus")
    counts.iloc[:-3].to_csv(folder / "genera.csv", index_label="sample")
    counts.iloc[-3:, ::-1].to_csv(folder / "new.csv", index_label="sample")
    clinical = pd.DataFrame({"site": np.array(["gut", "skin", "mouth"])[groups]}, index=samples)
    clinical.iloc[:-3].to_csv(folder / "clinical.csv", index_label="sample")
    return folder
