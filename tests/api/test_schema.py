"""Schemathesis sends generated requests to every route, and checks the answers against the OpenAPI document."""

import subprocess
import sys
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from subtyper import Spec
from tests.api.client import QUICK, User, expect, refusal, three_groups

# A request can fit the schema and still be refused, as when it names a k that the analysis did not try.
CHECKS = "--checks all --exclude-checks positive_data_acceptance"
# These take a spec or the reading options again, whose every bound is tried on other routes.
ONLY_FUZZED = """[[operations]]
include-path-regex = "/(reading|replicates|layers|predict)$"
phases.coverage.enabled = false"""


def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(site, user, tmp_path):
    dataset = user.upload()
    analysis = user.analyse(dataset)
    request = {"dataset_ids": [dataset["id"]], "grid": {"specs": {"one": QUICK}}}
    comparison = user.wait(expect(202, user.post("/comparisons", json=request)), "comparisons")

    prediction = user.add(analysis, "predictions", dataset_id=dataset["id"])
    expect(200, user.patch(f"/additions/{prediction['id']}", json={"shared": True}))

    # Random ids would all be 404, so each route gets a real one. They are someone else's, and so survive DELETE.
    real = [
        ("^/api/v1/analyses/.*/figures", {"id": analysis["id"], "name": "heatmap"}),
        ("^/api/v1/analyses/.*/tables", {"id": analysis["id"], "name": "markers"}),
        ("^/api/v1/analyses/.*/files", {"id": analysis["id"], "name": "markers.csv"}),
        ("^/api/v1/analyses/", {"id": analysis["id"]}),
        ("^/api/v1/additions/", {"id": prediction["id"]}),
        ("^/api/v1/comparisons/", {"id": comparison["id"]}),
        ("^/api/v1/datasets/", {"id": dataset["id"]}),
    ]
    config = [f'[[operations]]\ninclude-path-regex = "{path}"\nparameters = {toml(values)}' for path, values in real]
    (tmp_path / "schemathesis.toml").write_text("\n".join([ONLY_FUZZED, *config]))
    options = f"{CHECKS} --phases coverage,fuzzing --max-examples 8 --seed 1 --request-timeout 120"
    options += " --max-response-time 120"  # its own limit would fail the test on a busy machine
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/openapi.json"]
    run = subprocess.run([*command, *options.split()], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8000:]
    assert '"exception"' not in site.logs()


def test_any_spec_is_refused_or_runs(site):
    """Schemathesis cannot guess a dataset's id, so its specs never reach the pipeline."""
    fields = Spec.model_json_schema()["properties"].items()
    choices = {name: st.sampled_from(field["enum"]) for name, field in fields if "enum" in field}
    choices |= {"k": st.integers(1, 13), "nulls": st.just(4), "batch": st.text(), "drop_samples": st.lists(st.text())}
    options = st.lists(st.sampled_from(sorted(choices)), max_size=3, unique=True).flatmap(
        lambda names: st.fixed_dictionaries({name: choices[name] for name in names})
    )
    with User(site) as user:
        dataset = user.upload(three_groups(12, 5).abs())

        @settings(max_examples=25)
        @given(options)
        def check(spec):
            response = user.post("/analyses", json={"dataset_id": dataset["id"], "spec": QUICK | spec})
            if response.status_code == 202:
                assert user.wait(response.json())["error"] is None
            else:
                refusal(422, response)

        check()


def toml(values):
    return "{" + ", ".join(f'{name} = "{value}"' for name, value in values.items()) + "}"
