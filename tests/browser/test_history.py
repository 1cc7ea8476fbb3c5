"""Whose work is whose, and finding it again."""

import json
import re

from playwright.sync_api import expect

from subtyper.store.secrets import local_token
from tests.browser.driving import KEY, PHONE, analyse


def test_a_closed_server_asks_for_its_key_and_the_local_link_brings_the_token(visit, site):
    user, token = visit(), local_token(site.data_dir)
    page = user.page
    page.goto(f"/#token={token}")
    page.get_by_label("Access key").fill("guess")
    assert token not in page.url
    user.button("Enter").click()
    expect(page.get_by_text("That is not this server's access key")).to_be_visible()
    user.expect_refusal(401)
    page.get_by_label("Access key").fill(KEY)
    page.keyboard.press("Enter")
    expect(user.button("Load an example")).to_be_visible()
    page.get_by_role("link", name="History").click()
    user.button("Owner token").click()
    expect(page.get_by_label("Your token", exact=True)).to_have_value(token)
    user.audit()


def token_of(user):
    return user.context.request.get("/api/v1/session").json()["token"]


def test_a_token_is_changed_only_on_purpose_and_the_earlier_one_is_kept(enter):
    user, other = enter(), enter()
    page = user.page
    user.context.request.post("/api/v1/examples/iris")
    other.context.request.post("/api/v1/examples/wine")
    own, foreign = token_of(user), token_of(other)

    page.goto(f"/#token={foreign}")
    expect(page.get_by_role("dialog")).to_contain_text("Anyone else who has it can list")
    user.expect_refusal(409)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert token_of(user) == own

    page.get_by_role("link", name="History").click()
    user.button("Owner token").click()
    field = page.get_by_label("Use a token from another computer")
    field.fill(foreign[:-1] + "01"[foreign[-1] == "0"])
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("owns nothing")
    user.expect_refusal(401)
    assert token_of(user) == own

    field.fill(foreign)
    field.press("Enter")
    user.button("It is mine: use it").click()
    user.expect_refusal(409)
    expect(page.get_by_label("Your token", exact=True)).to_have_value(foreign)
    user.button("Switch back").click()
    expect(page.get_by_label("Your token", exact=True)).to_have_value(own)
    user.button("Close").click()
    expect(user.card("Data sets").get_by_role("link")).to_have_text("Iris flowers")


def test_late_news_does_not_restart_a_finished_analysis(enter, files):
    user = analyse(enter(), files)
    path = "/api/v1" + re.search(r"/analyses/[\w-]+", user.page.url)[0]
    done = user.context.request.get(path).json()
    running = done | {"status": "running"}
    stream = "".join(f"data: {json.dumps(job)}\n\n" for job in (done, running))
    user.page.route(path, lambda route: route.fulfill(json=running))
    user.page.route(f"{path}/events", lambda route: route.fulfill(body=stream, content_type="text/event-stream"))
    with user.page.expect_request(f"{path}/events"):
        user.page.reload()
    user.await_verdict()


def test_history_renames_shares_withdraws_and_deletes(enter, files):
    owner, guest = analyse(enter(), files), enter()
    page = owner.page
    owner.choose("Actions for", "Rename")
    page.get_by_label("Name", exact=True).fill("<b>Pilot</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Pilot</b>")

    owner.choose("Actions for", "Share by link")
    link = page.get_by_label("Link", exact=True).input_value()
    guest.page.goto(link)
    guest.await_verdict()
    expect(guest.page.get_by_role("button", name=re.compile("Actions for|Subgroups"))).to_have_count(0)
    owner.button("Withdraw link").click()
    expect(page.get_by_label("Link", exact=True)).not_to_have_value(link)
    expect(page.get_by_text("The old link no longer works")).to_be_visible()
    page.keyboard.press("Escape")
    owner.settle()  # its figures are fetched again under the new link, and must arrive before the deletion below
    guest.page.reload()
    expect(guest.page.get_by_text("There is nothing at this address")).to_be_visible()
    guest.expect_refusal(404)

    guest.page.get_by_role("link", name="History").click()
    expect(guest.card("Analyses")).to_contain_text("No analyses yet")
    guest.button("Owner token").click()
    guest.page.get_by_label("Use a token from another computer").fill(token_of(owner))
    guest.button("Use token").click()
    guest.button("It is mine: use it").click()
    guest.expect_refusal(409)
    guest.button("Close").click()
    expect(guest.card("Analyses").get_by_role("link")).to_have_text("<b>Pilot</b>")
    guest.button("Actions for <b>Pilot</b>").click()
    expect(guest.page.get_by_role("menu")).to_be_visible()
    guest.audit()
    guest.page.get_by_role("menuitem", name="Delete").click()
    guest.button("Delete").click()
    expect(guest.card("Analyses")).to_contain_text("No analyses yet")
    expect(guest.card("Data sets").get_by_role("link")).to_have_text("counts.tsv")


def test_history_tells_reruns_apart_even_on_a_phone(enter, files):
    user = analyse(enter(viewport=PHONE, has_touch=True), files)
    page, listed = user.page, user.card("Analyses").get_by_role("listitem")
    user.audit()
    assert user.plot("Clustering heatmap").locator('.nsewdrag[data-subplot="xy"]').bounding_box()["width"] > 390 / 2
    user.button("Subgroups of group 1").dblclick()
    expect(user.card("Verdict")).to_contain_text("24 samples")
    user.choose("Actions for", "Rerun with changes")
    page.get_by_label("Most groups").fill("3")
    user.run()
    expect(page.get_by_role("heading", level=1)).to_have_text("counts.tsv: group 1 of 3")

    page.get_by_role("link", name="History").click()
    expect(listed).to_have_count(3)
    expect(listed.first).to_contain_text(re.compile("24 samples × 30 features.*Number of groups: 2 to 3"))
    expect(listed.last).to_contain_text("3 groups")
    assert listed.first.get_by_role("link").bounding_box()["width"] > 150
    page.get_by_role("searchbox").fill("54 SAMPLES")
    expect(listed).to_have_count(1)
    user.audit()

    user.card("Data sets").get_by_role("button", name="Actions for").click()
    page.get_by_role("menuitem", name="Delete").click()
    user.button("Delete").click()
    expect(user.card("Data sets")).to_have_count(0)
    listed.get_by_role("link").click()
    user.await_verdict()
    user.button("Actions for counts.tsv").click()
    expect(page.get_by_role("menuitem")).to_have_text(["Rename", "Share by link", "Delete"])
