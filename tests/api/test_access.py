"""A link lets anyone read. Only the owner lists, changes and deletes."""

import mimetypes
import subprocess

import httpx
import pytest

from subtyper.api.app import create_app
from subtyper.store.secrets import local_token
from tests.api.client import ENDLESS, User, expect, refusal, three_groups
from tests.services import embedded, subtyper


def test_one_owner_cannot_list_cancel_or_delete_anothers_items(user, stranger):
    dataset = user.upload(three_groups(300))
    job = user.submit(dataset, ENDLESS)
    path = f"/analyses/{job['id']}"
    for has_token in (False, True):
        own = [stranger.upload()["id"]] if has_token else []
        assert expect(200, stranger.get("/analyses")) == []
        assert [row["id"] for row in expect(200, stranger.get("/datasets"))] == own
        for response in (
            stranger.post(f"{path}/cancel"),
            stranger.post(f"{path}/link"),
            stranger.patch(path, json={"name": "mine now"}),
            stranger.post(f"{path}/recluster", json={"k": 2, "cluster": 1}),
            stranger.delete(path),
            stranger.delete(f"/datasets/{dataset['id']}"),
        ):
            assert refusal(403, response)["code"] == "not_owner"
    seen = stranger.status(job)
    assert (seen["mine"], seen["dataset_id"], "token" in seen) == (False, None, False)
    assert seen["status"] in ("queued", "running")
    expect(204, user.delete(path))


def test_the_token_works_as_a_bearer_and_on_another_computer(site, user, stranger):
    assert expect(200, user.get("/session")) == {"token": None, "needs_key": False, "n_items": 0, "earlier_tokens": []}
    response = user.post("/examples/iris")
    token = response.json()["token"]
    assert "httponly" in response.headers["set-cookie"].lower()
    assert expect(200, user.get("/session"))["token"] == token
    own = expect(200, user.get("/datasets"))
    assert len(own) == 1
    assert expect(200, stranger.get("/datasets", headers={"authorization": f"Bearer {token}"})) == own
    expect(200, stranger.post("/session", json={"token": token}))
    assert expect(200, stranger.get("/datasets")) == own
    assert refusal(401, stranger.post("/session", json={"token": "guessable"}))["code"] == "bad_token"
    assert token.encode() not in (site.data_dir / "subtyper.db").read_bytes()


def test_a_token_that_owns_nothing_is_refused_and_changes_nothing(user):
    dataset = user.upload()
    mistyped = dataset["token"][:-1] + ("1" if dataset["token"][-1] == "0" else "0")
    assert refusal(401, user.post("/session", json={"token": mistyped, "confirm": True}))["code"] == "unknown_token"
    expect(201, user.post("/examples/iris", headers={"authorization": f"Bearer {mistyped}"}))
    assert [row["id"] for row in expect(200, user.get("/datasets"))] == [dataset["id"]]


def test_a_browser_confirms_a_change_of_token_and_can_go_back(site, user, stranger):
    theirs = stranger.upload()["token"]
    user.headers["origin"] = site.url
    assert refusal(409, user.post("/session", json={"token": theirs}))["code"] == "confirm_token"
    own = user.upload()
    asked = refusal(409, user.post("/session", json={"token": theirs}))
    assert "Anyone else who has it" in asked["message"]
    assert expect(200, user.get("/session"))["token"] == own["token"]

    changed = expect(200, user.post("/session", json={"token": theirs, "confirm": True}))
    assert (changed["token"], changed["earlier_tokens"]) == (theirs, [{"token": own["token"], "n_items": 1}])
    assert expect(200, user.get("/session")) == changed
    assert len(expect(200, stranger.get("/datasets"))) == 1

    back = expect(200, user.post("/session", json={"token": own["token"]}))
    assert back["earlier_tokens"] == [{"token": theirs, "n_items": 1}]
    assert [row["id"] for row in expect(200, user.get("/datasets"))] == [own["id"]]


def test_the_token_of_whoever_started_the_server_is_taken_before_it_owns_anything(site, user, stranger):
    local = {"token": local_token(site.data_dir)}
    assert expect(200, user.post("/session", json=local, headers={"origin": site.url}))["token"] == local["token"]
    stranger.upload()
    refusal(409, stranger.post("/session", json=local, headers={"origin": site.url}))


def test_scripts_go_out_under_the_type_that_nginx_compresses(site, user):
    mimetypes.add_type("text/plain", ".js")  # as the registry of some Windows computers says
    create_app(services=None)
    assert mimetypes.guess_type("page.js")[0] == "text/javascript"
    assert user.get(f"{site.url}/swagger/swagger-ui-bundle.js").headers["content-type"].startswith("text/javascript")


def test_a_withdrawn_link_stops_working(user, stranger):
    job = user.analyse()
    expect(200, stranger.get(f"/analyses/{job['id']}/result"))
    renewed = expect(200, user.post(f"/analyses/{job['id']}/link"))
    refusal(404, stranger.get(f"/analyses/{job['id']}/result"))
    expect(200, user.get(f"/analyses/{renewed['id']}/result"))
    assert expect(200, user.patch(f"/analyses/{renewed['id']}", json={"name": "<b>β</b>"}))["name"] == "<b>β</b>"
    assert [(row["id"], row["name"]) for row in expect(200, user.get("/analyses"))] == [(renewed["id"], "<b>β</b>")]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_cross_site_writes_are_refused(site, user, headers):
    assert refusal(403, user.post("/session", json={}, headers=headers))["code"] == "cross_site"
    expect(200, user.post("/session", json={}, headers={"origin": site.url}))


def test_unknown_hosts_are_refused_and_every_response_has_the_security_headers(site, user):
    refused = user.get("/health", headers={"host": "localhost.elsewhere.test"})
    assert refusal(400, refused)["code"] == "unknown_host"
    for response in (refused, user.get("/health"), user.get("/docs"), user.get(f"{site.url}/")):
        assert response.headers["content-security-policy"].startswith("default-src 'self';")
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["referrer-policy"] == "no-referrer"
    assert user.get("/analyses").headers["cache-control"] == "no-store"
    assert "://" not in user.get("/docs").text


def test_an_access_key_closes_the_instance(tmp_path):
    with embedded(tmp_path, access_key="open sesame", allowed_hosts="a.test, b.test") as site, User(site) as user:
        expect(200, user.get("/health", headers={"host": "b.test:443"}))
        assert expect(200, user.get("/session"))["needs_key"]
        for response in (user.get("/examples"), user.post("/datasets"), httpx.get(f"{site.url}/metrics")):
            assert refusal(401, response)["code"] == "access_key_needed"
        refusal(401, user.get("/examples", headers={"x-access-key": "wrong"}))
        refusal(401, user.post("/session", json={"access_key": "wrong"}))
        expect(200, user.get("/examples", headers={"x-access-key": "open sesame"}))
        assert not expect(200, user.post("/session", json={"access_key": "open sesame"}))["needs_key"]
        expect(200, user.get("/examples"))
        assert "sesame" not in site.logs() + str(user.cookies)


def test_an_administrator_deletes_by_link_or_by_owner(site, user):
    def admin(*arguments):
        return subprocess.run(subtyper("admin", *arguments), env=site.env, capture_output=True, text=True)

    first, second = user.upload(), user.upload()
    expect(200, user.patch(f"/datasets/{second['id']}", json={"name": "to be found"}))
    listing = admin("list").stdout
    assert second["id"] not in listing
    (owner,) = (line.split("\t")[3] for line in listing.splitlines() if line.endswith("to be found"))
    assert admin("delete", first["id"], "nothing").returncode == 2
    assert admin("delete", first["id"]).stdout.count("Deleted") == 1
    assert admin("delete", owner).stdout.count("Deleted") == 1
    assert expect(200, user.get("/datasets")) == []
