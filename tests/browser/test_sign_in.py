"""Sign-in against a real OIDC provider, and what each visitor can reach."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from agent.desk import Desk
from deploy.services import BIN, Service, free_port, listening
from tests.browser.dashboard import Dashboard, button, card, go_to, node
from tests.servers import until
from tests.stored_runs import begun
from tests.world import BUYER, FACTS

PAGES = [file.stem for file in (Path(__file__).parents[2] / "pages").glob("[a-z]*.py")]
DOOR = "Sign in This desk's research and memory are for its team. login Sign in"
CHANGING = re.compile(
    r"\b(Approve|Reject|Save|Delete|Erase|Retire|Pin|Add|Import|Rate|Rename|Remove"
    r"|Steer|Budget|Prune|Rewrite|Start|Ask|Upload)\b(?! and export)"
)


@pytest.fixture
def provider(environment, page, tmp_path, monkeypatch):
    page.context.route(lambda url: "127.0.0.1" not in url, lambda route: route.abort())  # its page names a CDN
    port = free_port()
    variables = {
        "OIDC_ISSUER": f"http://127.0.0.1:{port}",
        "OIDC_CLIENT_ID": "desk",
        "OIDC_CLIENT_SECRET": "oidc-secret-0123456789",
        "REVIEWERS": "rae@example.com",
        "VIEWERS": "*@example.com",
    }
    for name, value in variables.items():
        monkeypatch.setenv(f"MEMENTO_{name}", value)
    with Service([BIN / "oidc-provider-mock", "--port", str(port)], tmp_path / "provider.log") as served:
        served.wait_until(lambda: listening(port))
        yield served


def sign_in(page, address, email):
    page.context.clear_cookies()
    page.goto(address)
    authorize(page, email)


def authorize(page, email):
    button(page, "Sign in").click()
    page.locator("input[name=sub]").fill(email)
    button(page, "Authorize").click()


def sign_out(page):
    go_to(page, "Account")
    button(page, "Sign out").click()
    page.wait_for_url(re.compile("end_session"))


def client_of(page, dashboard):
    """With a copy of the cookies that the browser has now."""
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies(dashboard.url)}
    return httpx.Client(base_url=dashboard.url, cookies=cookies, trust_env=False, timeout=60)


def rest_of(lines):
    """What an event stream still sends before it ends. One that goes on fails at its first ping."""
    return [line if line != "data: {}" else pytest.fail("The stream goes on") for line in lines]


def live_statuses(page, dashboard, run_id, spoil=lambda cookie: cookie):
    """What the live view's routes answer to the browser's cookies."""
    cookies = {cookie["name"]: spoil(cookie["value"]) for cookie in page.context.cookies(dashboard.url)}
    statuses = []
    with httpx.Client(base_url=f"{dashboard.url}/live", cookies=cookies, trust_env=False, timeout=60) as client:
        for path in (f"/stream?run={run_id}", f"/runs/{run_id}/nodes/n0", f"/runs/{run_id}/pictures/none"):
            with client.stream("GET", path) as reply:
                statuses.append(reply.status_code)
    return statuses


@pytest.mark.with_sample
def test_every_page_is_closed_to_strangers_and_a_viewer_can_change_nothing(page, provider, dashboard):
    with Desk(actor="ann@example.com") as desk:
        until(lambda: len(desk.tour.runs()) == 3)  # they are installed one by one
        entry, run_id = desk.memory.add(FACTS[BUYER]), desk.runs.recording()
        for name in [*sorted(PAGES, reverse=True), f"?run={run_id}"]:
            page.goto(f"{dashboard.url}/{name}")
            expect(button(page, "Sign in")).to_be_visible()
            expect(page.get_by_test_id("stMain")).to_have_text(DOOR, use_inner_text=True)
        assert live_statuses(page, dashboard, run_id) == [401, 401, 401]

        sign_in(page, dashboard.url, "eve@elsewhere.example")
        expect(page.get_by_text("You have no role here")).to_be_visible()
        assert live_statuses(page, dashboard, run_id) == [403, 403, 403]

        sign_in(page, f"{dashboard.url}/?run={run_id}", "val@example.com")
        expect(node(page, "n0")).to_be_visible()
        assert live_statuses(page, dashboard, run_id) == [200, 200, 404]
        assert live_statuses(page, dashboard, run_id, lambda cookie: cookie[1:]) == [401, 401, 401]
        desk.archive.rename(run_id, "Renamed while it is watched")
        expect(page.locator("h1")).to_have_text("Renamed while it is watched")
        shown = {
            "Runs": "Recording",
            "Review": FACTS[BUYER],
            "Memory": "Nothing is remembered",
            "Library": "document",
            "Lab": "No experiments",
            "Account": "Viewer.",
        }
        for name, text in {"": "Replay", **shown}.items():
            if name:
                go_to(page, name)
            expect(page.get_by_test_id("stMain")).to_contain_text(text)
            expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
            expect(button(page, CHANGING)).to_have_count(0)
        page.goto(f"{dashboard.url}/settings")
        expect(page.get_by_text("Settings are for admins")).to_be_visible()

        sign_in(page, f"{dashboard.url}/review", "rae@example.com")
        button(card(page, entry.id), "Approve").click()
        expect(page.get_by_text("Approved 1 entry")).to_be_visible()
        assert [version.actor for version in desk.memory.history(entry.id)] == ["ann@example.com", "rae@example.com"]
        token = {"Authorization": f"Bearer {desk.tokens.create('val@example.com', 'viewer')[1]}"}

    with httpx.Client(base_url=dashboard.url, trust_env=False, timeout=60) as client:
        assert client.get("/api/health").json() == {"status": "ok", "workers": None}
        assert [client.get("/api/v1/runs", headers=given).status_code for given in ({}, token)] == [401, 200]
        assert client.post(f"/api/v1/memory/{entry.id}/retire", headers=token).status_code == 403
        for foreign in ({"Host": "rebound.example"}, {"Origin": "http://other.example"}):
            for path in ("/", "/api/v1/runs"):
                assert client.get(path, headers=token | foreign).status_code == 403
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{dashboard.port}/_stcore/stream", origin="http://localhost:1", proxy=None)
    assert "oidc-secret" not in dashboard.log.read_text()


def test_signing_out_ends_the_session_in_every_tab_and_for_good(page, provider, dashboard, home):
    with Desk(actor="ann@example.com") as desk:
        entry, run = desk.memory.add(FACTS[BUYER]), begun(desk, 2)
        sign_in(page, f"{dashboard.url}/review", "rae@example.com")
        expect(card(page, entry.id)).to_be_visible()
        first = client_of(page, dashboard)

        # These two tabs do not learn of the sign-out by themselves, so it is the server that must refuse them.
        steering, idle, leaving = (page.context.new_page() for _ in range(3))
        leaving.goto(f"{dashboard.url}/runs")
        for tab in (page, steering):
            tab.route("**/auth/session", lambda route: route.fulfill(status=204))
        steering.goto(f"{dashboard.url}/?run={run.id}")
        button(steering, "Export").click()
        with steering.expect_download() as download:
            go_to(steering, "Markdown")
        steering.keyboard.press("Escape")
        idle.goto(f"{dashboard.url}/library")
        expect(idle.locator("h1")).to_have_text("Library")
        cookies, paths = page.context.cookies(), [download.value.url, f"/live/runs/{run.id}/nodes/n0"]
        assert [first.get(path).status_code for path in paths] == [200, 200]

        with first.stream("GET", f"/live/stream?run={run.id}") as stream:
            lines = stream.iter_lines()
            assert run.id in next(lines)
            sign_out(leaving)
            rest_of(lines)
        assert [first.get(path).status_code for path in paths] == [401, 401]
        for tab, act in ((page, button(card(page, entry.id), "Approve")), (steering, button(steering, "Resume"))):
            with tab.expect_websocket():  # the server hangs up in place of acting, and the tab connects again
                act.click()
            tab.unroute("**/auth/session")
        for tab in (page, steering, idle):
            expect(tab.get_by_test_id("stMain")).to_have_text(DOOR, use_inner_text=True)
        assert (desk.memory.get(entry.id).status, desk.runs.get(run.id).status) == ("pending", "paused")
        for tab in (steering, idle, leaving):
            tab.close()

    dashboard.kill()
    dashboard.start()
    page.context.add_cookies(cookies)
    page.goto(f"{dashboard.url}/review")
    expect(page.get_by_test_id("stMain")).to_have_text(DOOR, use_inner_text=True)
    assert live_statuses(page, dashboard, run.id) == [401, 401, 401]
    authorize(page, "rae@example.com")
    button(card(page, entry.id), "Approve").click()
    expect(page.get_by_text("Approved 1 entry")).to_be_visible()
    assert first.get(paths[1]).status_code == 401

    # A sign-out that the database cannot record is not passed off as one.
    with closing(sqlite3.connect(home / "desk.db")) as database:
        database.execute("ALTER TABLE ended_sessions RENAME TO mislaid")
        for path, title in (("runs", "The desk cannot be opened just now"), ("auth/logout", "You are still signed in")):
            page.goto(f"{dashboard.url}/{path}")
            expect(page.locator("h1")).to_have_text(title)
        database.execute("ALTER TABLE mislaid RENAME TO ended_sessions")
    go_to(page, "Try again")
    page.wait_for_url(re.compile("end_session"))


@pytest.mark.slow
def test_a_session_ends_on_every_dashboard_of_a_team_and_no_other_session_does(
    team, page, provider, dashboard, tmp_path, monkeypatch, request
):
    monkeypatch.setenv("MEMENTO_PUBLIC_URL", dashboard.url)
    second = Dashboard(tmp_path / "second.log")
    request.addfinalizer(second.kill)
    with Desk() as desk:
        run = begun(desk, 2)
    clients = []
    for _ in ("another machine", "this browser"):
        sign_in(page, f"{dashboard.url}/runs", "rae@example.com")
        expect(page.locator("h1")).to_have_text("Runs")
        clients.append(client_of(page, second))

    def statuses():
        return [client.get(f"/live/runs/{run.id}/nodes/n0").status_code for client in clients]

    # A tab that was left at the door signs in once more, which replaces the browser's session.
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.reload()
    button(page, "Sign in").click()
    page.locator("input[name=sub]").fill("rae@example.com")
    page.context.add_cookies([cookie for cookie in cookies if cookie["name"] == "_streamlit_user"])
    assert statuses() == [200, 200]
    button(page, "Authorize").click()
    expect(page.locator("h1")).to_have_text("Runs")
    clients.append(client_of(page, second))
    assert statuses() == [200, 401, 200]

    with clients[-1].stream("GET", f"/live/stream?run={run.id}") as stream:
        lines = stream.iter_lines()
        assert run.id in next(lines)
        sign_out(page)
        rest_of(lines)
    assert statuses() == [200, 401, 401]


def test_scopes_can_be_set_and_a_failed_sign_in_says_why_and_leads_back(page, provider, tmp_path, monkeypatch, request):
    monkeypatch.setenv("MEMENTO_OIDC_SCOPES", "profile, groups")
    monkeypatch.setenv("MEMENTO_ANALYSTS", "group:research")
    dashboard = Dashboard(tmp_path / "dashboard.log")
    request.addfinalizer(dashboard.kill)
    link, note = f"{dashboard.url}/account?from=mail", page.locator(".md-note")

    def fails_with(cause):
        expect(note).to_contain_text(cause)
        expect(page).to_have_url(link)

    page.goto(link)
    button(page, "Sign in").click()
    expect(page).to_have_url(re.compile(r"scope=openid\+email\+profile\+groups&"))
    button(page, "Deny").click()
    fails_with("The sign-in was cancelled")

    def stop_midway(route):
        back = route.fetch(max_redirects=0)
        provider.stop()
        route.fulfill(response=back)

    button(page, "Sign in").click()
    page.locator("input[name=sub]").fill("gil")
    page.route("**/oauth2/authorize*", stop_midway, times=1)
    button(page, "Authorize").click()
    fails_with("The sign-in did not go through")
    button(page, "Sign in").click()
    fails_with("The sign-in service does not answer")

    issuer = urlsplit(os.environ["MEMENTO_OIDC_ISSUER"])
    provider.start(lambda: listening(issuer.port))
    httpx.put(f"{issuer.geturl()}/users/gil", json={"groups": ["Research"]}, trust_env=False).raise_for_status()
    authorize(page, "gil")
    expect(note).to_contain_text("Analyst.")
    expect(page).to_have_url(link)
