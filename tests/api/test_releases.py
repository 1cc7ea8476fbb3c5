"""A script that was written for an earlier release keeps working. Each archive is `python -m subtyper.api.openapi`."""

import gzip
import json
from pathlib import Path

import pandas as pd
import pytest

from subtyper.api.app import describe_api
from tests.api.client import expect, three_groups
from tests.api.test_choices import follow_up

RELEASES = sorted((Path(__file__).parent / "releases").glob("*.json.gz"))


def fields(document, schema, place=""):
    """The place of each field and of each value that a request may choose, and whether it is required."""
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    found = {f"{place}={value}": False for value in schema.get("enum", ()) if " takes" in place}
    for inner in [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())]:
        found |= fields(document, inner, place)
    for name, inner in schema.get("properties", {}).items():
        found[f"{place}.{name}"] = name in schema.get("required", ())
        found |= fields(document, inner, f"{place}.{name}")
    return found


def interface(document):
    found = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            for part, body in {"takes": operation.get("requestBody", {}), **operation["responses"]}.items():
                found[place := f"{method} {path} {part}"] = False
                for content in body.get("content", {}).values():
                    found |= fields(document, content.get("schema", {}), place)
    return found


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_route_field_and_value_is_still_there_and_no_more_is_required(release):
    then, now = interface(json.loads(gzip.decompress(release.read_bytes()))), interface(describe_api().openapi())
    assert sorted(then.keys() - now.keys()) == []
    needed = [place for place, is_required in now.items() if is_required and " takes." in place and not then.get(place)]
    assert [place for place in needed if place.rpartition(".")[0] in then] == []


def test_the_parameters_that_release_0_1_0_documented_still_work(user):
    clinical = follow_up().set_axis(["OS_MONTHS", "OS_STATUS", "weight"], axis=1)
    clinical["OS_STATUS"] = pd.Series(["DECEASED", "LIVING"] * 15, clinical.index)
    path = f"/analyses/{user.analyse(user.upload(three_groups(), clinical))['id']}"
    (endpoint,) = expect(200, user.get(f"{path}/contents"))["endpoints"]
    for name, query, shown in [
        ("heatmap", {"k": 3, "x0": 0, "x1": 9, "y0": 0, "y1": 5, "features": "markers"}, "gene"),
        ("heatmap", {"sample": "patient7x"}, "patient7x"),
        ("feature", {"feature": "gene7"}, "gene7"),
        ("annotation", {"annotation": "weight"}, "weight"),
        ("survival", {"survival": endpoint}, "Group 1"),
    ]:
        assert shown in user.get(f"{path}/figures/{name}", params=query).raise_for_status().text
