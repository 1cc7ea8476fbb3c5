"""The whole job in Chromium, through nginx, Celery, Redis and PostgreSQL."""

import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from subtyper.options.spec import Spec
from tests.browser.driving import TABLET
from tests.real_data import real_path
from tests.services import deployment


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployment(tmp_path_factory.mktemp("site"), job_seconds=10**9) as running:
        yield running


def test_from_upload_to_download(visit, files, tmp_path):
    user = visit()
    page = user.page
    user.upload(files / "counts.tsv", files / "clinical.csv")
    reading = user.card("1. Check the reading")
    expect(reading).to_contain_text("The samples are in columns")
    expect(reading).to_contain_text("gut (24), skin (18), mouth (12)")
    expect(reading.get_by_role("columnheader")).to_contain_text(["=1+1", "<a href=x>2</a>", "007", "P03"])

    page.get_by_role("radio", name="PWSC").click()
    page.get_by_label("Polynomial").fill("0, 1, 0.5")
    page.get_by_label("Davies–Bouldin").check()
    page.get_by_label("Most groups").fill("6")
    user.run()
    expect(user.card("Verdict").get_by_role("heading")).to_contain_text("3 groups (p =")
    expect(user.card("Group 3")).to_contain_text("12 samples")
    expect(user.card("Group 3").get_by_role("button", name=re.compile("Genus1[2-7]"))).to_have_count(3)

    user.open_tab("Evidence")
    for title in ("Consensus distribution (CDF)", "Delta area", "Ambiguous pairs (PAC)", "Cluster tracking"):
        expect(user.plot(title)).to_be_visible()
    scores = user.card("Scores for each k")
    expect(scores.get_by_role("columnheader", name="Davies-Bouldin")).to_be_visible()
    expect(scores.locator("tbody td:first-child")).to_have_text(["2", "3", "4", "5", "6"])

    writes = []
    page.on("request", lambda request: request.method != "GET" and writes.append(request.url))
    user.move_k(2)
    expect(user.plot("Consensus heatmap")).to_contain_text("(n = 30)")
    user.open_tab("Groups")
    user.move_k(4)
    expect(user.plot("Clustering heatmap")).to_contain_text("4 (n = ")
    user.open_tab("Markers")
    expect(user.card("Markers")).to_contain_text("120 rows")
    user.move_k(3)
    expect(user.card("Markers")).to_contain_text("90 rows")
    assert writes == []

    with user.saving(tmp_path / "all.zip"):
        user.choose("Download", "Everything")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        spec = json.loads(archive.read("spec.json"))
        assert (spec["method"], spec["polynomial"], spec["k"]) == ("pwsc", [0, 1, 0.5], [2, 6])
        assert pd.read_csv(archive.open("assignments_k3.csv"))["cluster"].tolist() == [1] * 24 + [2] * 18 + [3] * 12

    user.button("Show the code").click()
    for language, words in {"Python": "subtyper.run(", "Command line": "subtyper run", "curl": user.url}.items():
        page.get_by_role("tab", name=language).click()
        expect(page.get_by_role("tabpanel", name=language)).to_contain_text(words)
        expect(page.get_by_role("tabpanel", name=language)).to_contain_text("pwsc")
    user.audit()


def test_a_running_job_outlives_a_restart_and_is_cancelled(visit, site):
    user = visit()
    page = user.page
    page.goto("/")
    user.audit()
    user.button("Load an example").click()
    user.button("More options").click()
    user.button("Correct the reading").click()
    user.audit()
    # 450,000 fuzzy fits cannot end before they are cancelled. Without nulls, the progress begins at once.
    page.get_by_label("Resamples").fill("50000")
    page.get_by_label("Algorithm").select_option("fcm")
    page.get_by_label(Spec.model_fields["nulls"].title, exact=True).fill("0")
    user.button("Run analysis").click()
    begun = re.compile("^[1-9]")
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", begun)

    site.api.kill()
    expect(page.get_by_role("heading", name="The server is not answering")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    site.api.start()
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", begun)
    user.forgive("status of 50", "net::ERR_")

    page.get_by_role("link", name="History").click()
    user.button("Cancel").click()
    expect(user.card("Analyses")).to_contain_text("Cancelled")
    user.card("Analyses").get_by_role("link").click()
    expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()

    page.get_by_role("link", name="Change the options and run again").click()
    user.button("More options (3 set)").click()
    expect(page.get_by_label("Resamples")).to_have_value("50000")


def test_a_link_carries_only_the_annotations_that_its_owner_leaves_in(visit, files, tmp_path):
    clinical = pd.read_csv(files / "clinical.csv", dtype=str)
    clinical["hiv"] = np.where(clinical["site"] == "gut", "seropositive", "seronegative")
    clinical["mrn"] = 7_340_000 + 13 * clinical.index
    clinical.to_csv(tmp_path / "clinical.csv", index=False)
    owner, guest = visit(), visit()
    owner.upload(files / "counts.tsv", tmp_path / "clinical.csv")
    owner.run()
    heatmap = owner.plot("Clustering heatmap")
    expect(heatmap).to_contain_text("hiv")
    expect(heatmap).not_to_contain_text("mrn")

    owner.choose("Actions for", "Share by link")
    ticks = {name: owner.page.get_by_role("checkbox", name=name) for name in ("site", "hiv", "mrn")}
    assert {name: tick.is_checked() for name, tick in ticks.items()} == {"site": True, "hiv": True, "mrn": False}
    ticks["hiv"].click()
    expect(heatmap).not_to_contain_text("hiv")
    owner.audit()

    answers = []
    guest.page.on("response", lambda response: "/api/" in response.url and answers.append(response))
    guest.page.goto(owner.page.get_by_label("Link", exact=True).input_value())
    guest.await_verdict()
    guest.open_tab("Annotations")
    with guest.saving(tmp_path / "report.html"):
        guest.choose("Download", re.compile("^Report"))
    seen = (tmp_path / "report.html").read_text() + "".join(
        answer.text() for answer in answers if "json" in answer.headers["content-type"]
    )
    assert "mouth" in seen
    assert re.findall(r"""seropositive|["'>](?:hiv|mrn)["'<]|7340013""", seen) == []

    owner.button("Withdraw link").click()
    expect(owner.page.get_by_text("The old link no longer works")).to_be_visible()
    guest.page.reload()
    expect(guest.page.get_by_text("There is nothing at this address")).to_be_visible()
    guest.expect_refusal(404)


def test_a_cbioportal_study_becomes_survival_curves_and_a_report_on_a_tablet(visit, tmp_path):
    study = real_path("files", "cbioportal_nsclc_pd1_msk_2018")
    user = visit(viewport=TABLET, has_touch=True)
    user.page.goto("/")
    user.drop("Drop your data table", study)
    user.button("Continue").click()
    expect(user.card("1. Check the reading")).to_contain_text("Samples240")
    user.audit()
    user.run()
    expect(user.plot("Oncoprint")).to_contain_text("KRAS")
    user.audit()
    user.open_tab("Markers")
    expect(user.card("Co-occurring and exclusive pairs")).to_contain_text("mutually exclusive")
    user.open_tab("Annotations")
    expect(user.plot("Survival")).to_contain_text(re.compile("log-rank", re.IGNORECASE))
    expect(user.plot("Survival")).to_contain_text(re.compile("at risk", re.IGNORECASE))
    user.audit()

    report = tmp_path / "report.html"
    with user.saving(report):
        user.choose("Download", re.compile("^Report"))
    verdict = user.card("Verdict").get_by_role("heading").inner_text()
    user.context.set_offline(True)
    user.page.goto(report.as_uri())
    expect(user.page.locator("body")).to_contain_text(verdict)
    expect(user.page.locator(".js-plotly-plot").first).to_be_visible()
