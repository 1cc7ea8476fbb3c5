"""Whose work is whose, and finding it again."""

import json
import re

from playwright.sync_api import expect

from tests.browser.driving import KEY, analyse


def test_a_closed_server_asks_for_its_key_and_a_link_brings_the_token(visit):
    user, token = visit(), "0123456789abcdef" * 2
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
    expect(page.get_by_label("Your token")).to_have_value(token)
    user.audit()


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
    token = owner.context.request.get("/api/v1/session").json()["token"]
    guest.page.get_by_label("Use a token from another computer").fill(token)
    guest.button("Use token").click()
    guest.button("Close").click()
    expect(guest.card("Analyses").get_by_role("link")).to_have_text("<b>Pilot</b>")
    guest.button("Actions for <b>Pilot</b>").click()
    expect(guest.page.get_by_role("menu")).to_be_visible()
    guest.audit()
    guest.page.get_by_role("menuitem", name="Delete").click()
    guest.button("Delete").click()
    expect(guest.card("Analyses")).to_contain_text("No analyses yet")
    expect(guest.card("Data sets").get_by_role("link")).to_have_text("counts.tsv")
