"""What an owner says about a finished analysis: its survival columns, its covariates and their own gene sets."""

import numpy as np
import pandas as pd
import pytest

from tests.api.client import QUICK, expect, refusal, three_groups

GMT = "".join(f"set {first}\t-\t" + "\t".join(f"gene{first + n}" for n in range(12)) + "\n" for first in (0, 10, 20))
ENDPOINT = {"time": "followup_days", "event": "survival", "event_value": "lost"}


def follow_up():
    """No word says which value is the event. The third group has only one of them."""
    random, group = np.random.default_rng(0), np.arange(30) % 3
    columns = {
        "followup_days": random.integers(20, 900, 30),
        "survival": np.where((group < 2) & (np.arange(30) < 24), "lost", "kept"),
        "weight": random.normal(70, 9, 30).round(1),
    }
    return pd.DataFrame(columns, three_groups().index)


@pytest.fixture
def path(user):
    return f"/analyses/{user.analyse(user.upload(three_groups(30, 40), follow_up()))['id']}"


def test_survival_is_asked_about_and_then_follows_the_answer(user, stranger, path):
    contents = expect(200, user.get(f"{path}/contents"))
    assert (contents["endpoints"], contents["offers"]["questions"][0]["values"]) == ([], ["kept", "lost"])
    for wrong in {"survival": [ENDPOINT | {"event_value": "dead"}]}, {"survival": [ENDPOINT], "adjust_for": ["age"]}:
        refusal(422, user.patch(path, json={"display": wrong}))
    expect(200, user.patch(path, json={"display": {"survival": [ENDPOINT]}}))
    expect(200, user.patch(path, json={"display": {"adjust_for": ["weight"]}}))
    assert sum(row["events"] for row in expect(200, stranger.get(f"{path}/tables/survival?k=3"))["rows"]) == 16
    assert "weight" in stranger.get(f"{path}/tables/cox?k=3").text

    rows = expect(200, user.get(f"{path}/tables/assignments?k=3"))["rows"]
    without_events = user.wait(
        expect(202, user.post(f"{path}/recluster", json={"k": 3, "cluster": rows[2]["cluster"]}))
    )
    assert expect(200, user.get(f"/analyses/{without_events['id']}/contents"))["endpoints"] == []
    expect(200, user.patch(f"/analyses/{without_events['id']}", json={"display": {"names": {"2": {"1": "Larger"}}}}))


def test_gene_sets_are_added_replaced_inherited_and_removed(site, user, stranger, path):
    def tested(path):
        return {row["gene_set"] for row in expect(200, stranger.get(f"{path}/tables/enrichment"))["rows"]}

    def add(caller, text):
        return caller.post(f"{path}/gene-sets", files={"file": ("mine.gmt", text)})

    before = set((site.data_dir / "attached").glob("*/*"))
    refusal(403, add(stranger, GMT))
    assert "GMT" in refusal(422, add(user, "one two three"))["message"]
    refusal(422, add(user, GMT.replace("gene", "unmeasured")))
    assert "gene-sets" in refusal(422, user.patch(path, json={"display": {"gene_sets": {"a": {}}}}))["message"]
    expect(200, add(user, GMT.replace("set ", "old ")))
    assert tested(path) == {"old 0", "old 10", "old 20"}
    job = expect(200, add(user, GMT))
    assert (job["gene_sets"], job["display"]["gene_sets"]) == ([{"name": "mine", "file": "mine.gmt", "n_sets": 3}], {})

    request = {"dataset_id": job["dataset_id"], "spec": QUICK, "rerun_of": job["id"]}
    rerun = f"/analyses/{user.wait(expect(202, user.post('/analyses', json=request)))['id']}"
    assert expect(200, user.delete(f"{path}/gene-sets/mine"))["gene_sets"] == []
    refusal(404, user.delete(f"{path}/gene-sets/mine"))
    refusal(404, user.get(f"{path}/tables/enrichment"))
    assert tested(rerun) == {"set 0", "set 10", "set 20"}
    expect(204, user.delete(rerun))
    assert set((site.data_dir / "attached").glob("*/*")) == before
