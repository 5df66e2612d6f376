"""The analyst's whole job, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests import world
from tests.browser.dashboard import Dashboard, ask, button, card, fill, go_to, inspect, node, only, status
from tests.servers import Fault, sub_question, turn, until
from tests.world import BUYER, CHIEF, FACTS

MARKUP = "from $5 to $7 billion ![](http://127.0.0.1:9/x) :red[x] <b>bold</b> <img src=http://127.0.0.1:9/y>"


def test_ask_watch_read_review_and_reuse(dashboard, page, model, search, chroma, cli):
    second_wave = model.hold("solve", about=CHIEF)
    page.goto(dashboard.url)
    ask(page)

    expect(node(page, "n4")).to_have_attribute("data-status", "working")
    expect(status(page)).to_contain_text("Researching wave 2: 0 of 1 question done")
    inspector = inspect(page, "n1")
    for text in (BUYER, "The answer depends on it.", world.QUERIES[BUYER], FACTS[BUYER], "A battery maker"):
        expect(inspector).to_contain_text(text)

    second_wave.release()
    expect(status(page)).to_contain_text("Done")
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)
    page.locator(".md-report li", has_text=FACTS[CHIEF]).locator("[data-cite]").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("mark")).to_have_text(FACTS[CHIEF])
    expect(dialog).to_contain_text("She trained as a marine engineer.")
    button(dialog, "Show in the tree").click()
    expect(page.locator('[data-inspecting="n4"]')).to_be_visible()
    button(page, "Export").click()
    with page.expect_download() as download:
        go_to(page, "Markdown")
    assert f"> {FACTS[CHIEF]}" in download.value.path().read_text()

    go_to(page, "Review 7 proposals")
    ids = {entry["text"]: entry["id"] for entry in cli.json("memory", "list")}
    expect(card(page, ids[FACTS[BUYER]])).to_contain_text("2024-03-12")
    assert chroma() == {}
    button(card(page, ids[FACTS[world.STAFF]]), "Reject").click()
    expect(page.get_by_text("Rejected 1 entry.")).to_be_visible()
    edited = "The only factory of Norvik Cells is in Tromsdal."
    fill(card(page, ids[FACTS[world.FACTORY]]).get_by_label("Text"), edited)
    button(page, "Approve all 6").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    remembered = chroma()
    assert len(remembered) == 6
    assert remembered[ids[FACTS[world.FACTORY]]] == edited
    assert ids[FACTS[world.STAFF]] not in remembered

    search.forget()
    go_to(page, "Research")
    ask(page, world.RELATED_QUESTION)
    expect(page.locator(".md-answer")).to_contain_text(world.RELATED_ANSWER)
    expect(inspect(page, "n1")).to_contain_text("Answered from memory, with no search")
    expect(inspect(page, "n0")).to_contain_text("identify the buyer before all else")
    assert [call.about for call in search.calls()] == [world.RELATED_QUESTION]

    go_to(page, "Runs")
    page.get_by_test_id("stButton").filter(has_text="Open").nth(1).get_by_role("button").click()
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)


@pytest.mark.slow
def test_a_run_outlives_its_tab_and_can_be_stopped_and_resumed(dashboard, browser, page, model):
    second_wave = model.hold("solve", about=CHIEF)
    first = browser.new_page()
    first.goto(dashboard.url)
    run_id = ask(first)
    second_wave.wait()
    first.reload()
    expect(node(first, "n4")).to_have_attribute("data-status", "working")
    first.close()
    reflection = model.hold("synthesise")
    second_wave.release()
    reflection.wait()

    page.goto(f"{dashboard.url}/?run={run_id}")
    button(page, "Pause").click()
    expect(status(page)).to_contain_text("Nothing is lost")
    reflection.release()
    failure = model.on("report", Fault(401))
    button(page, "Resume").click()
    expect(page.get_by_text("Check “Model key” on the Settings page.")).to_be_visible()
    failure.remove()
    button(page, "Resume").click()
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)
    assert len(model.calls("solve")) == 4


@pytest.fixture
def searxng(site, monkeypatch):
    """The only provider, because Tavily's snippets lose their Markdown. It must come before `dashboard`."""
    monkeypatch.setenv("MEMENTO_SEARXNG_URL", site.url)
    monkeypatch.delenv("MEMENTO_TAVILY_URL")
    monkeypatch.delenv("TAVILY_API_KEY")
    return site


def test_markup_is_shown_as_typed_and_requests_nothing(searxng, dashboard, page, model):
    sentence = f"Norvik Cells grew {MARKUP} last year."
    searxng.results = [{"url": "javascript:alert(1)", "title": f"Title {MARKUP}", "content": sentence}]
    model.on("plan", {"reason": MARKUP, "questions": [sub_question(f"Did Norvik Cells of Tromsdal grow {MARKUP}")]})
    model.on("solve", turn(answer=sentence, evidence=[1]))
    model.on("report", {"claims": [{"text": sentence, "evidence": [1]}], "answer": MARKUP, "gaps": [MARKUP]})
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    def stays_text(*places):
        for place in places:
            expect(place).to_contain_text("from $5 to $7 billion ![](http://127.0.0.1:9/x)")
        expect(page.locator(".katex, img[src*='127.0.0.1:9'], a[href^='javascript'], b:text-is('bold')")).to_have_count(
            0
        )

    page.goto(dashboard.url)
    ask(page, f"Norvik Cells {MARKUP}")
    expect(status(page)).to_contain_text("Done")
    stays_text(page.locator("h1"), page.locator(".md-answer"), page.locator(".md-report"), node(page, "n0"))
    stays_text(inspect(page, "n1"))
    go_to(page, "Review")
    stays_text(page.locator(".md-card").first)
    go_to(page, "Runs")
    stays_text(page.locator(".md-row").first)
    assert [url for url in requested if not url.startswith((dashboard.url, "blob:", "data:"))] == []


@pytest.mark.slow
def test_with_no_source_the_app_offers_one_and_settings_are_tested(
    environment, monkeypatch, tmp_path, page, model, search
):
    for name in ("MEMENTO_TAVILY_URL", "TAVILY_API_KEY"):
        monkeypatch.delenv(name)
    dashboard = Dashboard(tmp_path / "log", fresh=True)
    try:
        page.goto(dashboard.url)
        expect(button(page, "Who supplies salt")).to_be_visible()  # a newcomer lands on the sample
        button(page, "Research").click()
        expect(page.get_by_text("The question is empty")).to_be_visible()
        page.get_by_label("Domain").click()
        page.get_by_role("option", name="general").click()
        expect(page.get_by_text("There is nothing to research in yet.")).to_be_visible()
        expect(button(page, "Research")).to_be_disabled()
        expect(button(page, "Switch on web search")).to_be_visible()
        note = {"name": "note.md", "mimeType": "text/markdown", "buffer": FACTS[BUYER].encode()}
        only(page.locator("input[type=file]")).set_input_files(note)
        expect(button(page, "Research")).to_be_enabled()

        go_to(page, "Settings")
        page.locator(".st-key-save-model button").click()
        expect(page.get_by_text("scripted answered in")).to_be_visible()
        page.get_by_text("More", exact=True).nth(1).click()
        fill(page.get_by_label("Address of a Tavily-compatible server"), search.url)
        fill(page.get_by_label("Tavily key", exact=True), "tvly-typed-on-the-page")
        page.locator(".st-key-save-search button").click()
        expect(page.get_by_text("Tavily answered with")).to_be_visible()
        until(search.calls)
        assert search.calls()[0].headers["authorization"] == "Bearer tvly-typed-on-the-page"
    finally:
        dashboard.kill()


@pytest.mark.slow
def test_the_review_opens_while_the_live_view_is_still_refreshing(dashboard, page):
    # A slow link keeps refreshes of the old page under way while the new one is drawn.
    page.add_init_script("""
        const send = WebSocket.prototype.send, every = setInterval;
        WebSocket.prototype.send = function (message) { setTimeout(() => send.call(this, message), 500); };
        window.setInterval = (tick, ms, ...rest) => every(tick, ms === 1000 ? 150 : ms, ...rest);
    """)
    page.goto(dashboard.url)
    run_id = ask(page)
    page.get_by_text("Review 7 proposals").click()
    button(page, "Approve all 7").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert page.url == f"{dashboard.url}/review?run={run_id}"
