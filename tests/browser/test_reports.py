"""The front page, and reports on the page, in Present, in Replay and in Runs."""

import json

import pytest
from playwright.sync_api import expect

from agent.desk import Desk
from tests import world
from tests.browser.dashboard import ask, button, fill, go_to, node, status
from tests.servers import Fault
from tests.world import ANSWER, CHIEF, FACTS, QUESTION, RELATED_ANSWER, RELATED_QUESTION, STAFF

OUTDATED = "Outdated: the research has changed"


def exported(page, title):
    button(page, "Export").click()
    with page.expect_download() as download:
        go_to(page, title)
    page.keyboard.press("Escape")
    expect(page.locator(".md-menu")).to_be_hidden()
    return download.value.path()


def test_what_is_shown_or_exported_is_current_and_each_question_keeps_its_report(dashboard, page, model, home):
    second_wave, answer = model.hold("solve", about=CHIEF), page.locator(".md-answer")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(dashboard.url)
    run_id = ask(page)
    expect(node(page, "n4")).to_have_attribute("data-status", "working")
    run_file = exported(page, "Run file")
    assert json.loads(run_file.read_text())["run"]["nodes"][-1]["question"] == CHIEF
    second_wave.release()
    expect(status(page)).to_contain_text("Done")

    # A ban, while the report is being presented.
    button(page, "Present").click()
    expect(button(page, "Exit")).to_be_visible()
    expect(button(page, "Strike")).to_have_count(0)  # the earlier view stays until this one is drawn
    writing = model.hold("report")
    with Desk(home) as desk:
        desk.steering.ban(run_id, world.PAGES[1].url)
    expect(answer).to_contain_text(OUTDATED)
    button(page, "Exit").click()
    assert OUTDATED in exported(page, "Markdown").read_text()
    writing.release()
    expect(answer).not_to_contain_text(OUTDATED)
    expect(status(page)).to_contain_text("Done")

    writing = model.hold("report")
    fill(page.get_by_label("A follow-up question"), RELATED_QUESTION)
    page.get_by_test_id("stFormSubmitButton").get_by_role("button", name="Ask").click()
    expect(page.locator("h1")).to_have_text(RELATED_QUESTION)
    expect(answer).to_have_count(0)
    writing.release()
    expect(answer).to_contain_text(RELATED_ANSWER)
    go_to(page, QUESTION)
    expect(answer).to_contain_text(ANSWER)
    assert exported(page, "Markdown").read_text().startswith(f"# {QUESTION}")

    go_to(page, "Runs")
    fill(page.get_by_label("Search"), ANSWER)
    expect(page.locator('[data-question="1"]')).to_have_text(f"{QUESTION} {ANSWER}")
    expect(page.locator('[data-question="2"]')).to_have_text(f"{RELATED_QUESTION} {RELATED_ANSWER}")
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    page.get_by_test_id("stButton").get_by_role("button", name="Open").click()
    button(page, "Present").click()
    expect(button(page, "Exit")).to_be_visible()
    page.reload()
    expect(page.locator("h1")).to_have_text(QUESTION)
    expect(answer).to_contain_text(ANSWER)

    # The file from mid-run is added beside the run, and replaces nothing.
    page.goto(f"{dashboard.url}/runs")
    button(page, "Import").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "run.json", "mimeType": "application/json", "buffer": run_file.read_bytes()}
    )
    expect(page.get_by_text("run.json")).to_be_visible()
    button(page, "Import the run").click()
    expect(page.locator(".md-row", has_text="Imported copy")).to_contain_text("Paused")
    original = page.locator(f".st-key-run-{run_id}")
    button(original, "Delete").click()
    expect(page.get_by_text("the reports on all 2 questions go for good")).to_be_visible()
    page.keyboard.press("Escape")
    expect(original).to_contain_text(RELATED_ANSWER)


def test_a_replay_ends_on_the_answer_shows_a_quote_in_the_tree_and_exports(dashboard, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(dashboard.url)
    ask(page)
    expect(status(page)).to_contain_text("Done")
    button(page, "Replay").click()
    slider = page.get_by_role("slider")
    slider.press("End")
    expect(page.locator(".md-player .md-answer")).to_be_in_viewport(ratio=1)
    for _ in range(2):  # the second time, another node has been clicked since
        page.locator(".md-report li", has_text=FACTS[STAFF]).locator("[data-cite]").click()
        button(page, "Show in the tree").click()
        expect(page.locator('[data-inspecting="n3"]')).to_be_in_viewport()
        expect(page.locator(".mt-tree")).to_have_attribute("data-selected", "n3")
        button(page, "Fit the whole tree").click()
        node(page, "n1").click()
    page.locator(".md-answer [data-cite]").first.click()
    expect(page.get_by_role("dialog").locator("mark")).to_be_visible()
    page.keyboard.press("Escape")

    # The file is still there after any number of reruns.
    button(page, "Export").click()
    with page.expect_download() as download:
        go_to(page, "Markdown")
    page.keyboard.press("Escape")
    for key, findings in (("Home", 0), ("End", 1)) * 2:
        slider.press(key)
        expect(page.locator(".md-report")).to_have_count(findings)
    assert page.request.get(download.value.url).text() == download.value.path().read_text()


@pytest.mark.parametrize("view", ["Graph", "Outline"])
def test_show_in_the_tree_moves_the_view_and_the_focus_at_once_and_never_later(dashboard, page, view):
    page.clock.install()
    page.set_viewport_size({"width": 1280, "height": 700})
    page.goto(dashboard.url)
    ask(page)
    expect(status(page)).to_contain_text("Done")
    button(page.locator(".mt-tree"), view).click()
    page.locator("h1").scroll_into_view_if_needed()
    page.locator(".md-answer [data-cite]").first.press("Enter")
    show = button(page, "Show in the tree")
    expect(show).to_be_visible()
    # As on a busy machine, where a timer fires after the next click.
    page.evaluate(
        "later = setTimeout, window.setTimeout = (act, ms, ...rest) => later(act, ms && ms + 5000, ...rest); 0"
    )
    show.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.evaluate("document.querySelector('.mt-tree').getBoundingClientRect().bottom <= innerHeight")
    expect(page.locator(".mt-tree :focus")).to_be_in_viewport()

    button(page, "Export").click()
    page.clock.fast_forward(6000)
    expect(page.get_by_role("link", name="Markdown")).to_be_in_viewport()


def test_the_front_page_follows_what_runs_and_what_waits(dashboard, page, model, home):
    def section(name):
        return page.get_by_role("region", name=name)

    page.goto(dashboard.url)
    expect(section("How it works")).to_be_visible()
    second_wave = model.hold("solve", about=CHIEF)
    ask(page)
    button(page, "New question").click()
    box = page.get_by_label("Your question")
    expect(box).to_have_value("")
    expect(section("Running now")).to_contain_text("Researching wave 2")
    box.press_sequentially("Half a thought")
    second_wave.release()
    expect(section("Recent runs")).to_contain_text(ANSWER)
    expect(section("Running now")).to_have_count(0)

    model.on("plan", Fault(401), about="Doomed")
    with Desk(home) as desk:
        desk.runs.start("Doomed: who bought Norvik Cells?")
        desk.runs.pause(desk.runs.start(QUESTION, supervision="plan").id)
        checked = desk.runs.start(RELATED_QUESTION, supervision="plan")
    for text in ("7 proposals", "Failed", "Model key", "Paused", "Check the plan"):
        expect(section("Needs attention")).to_contain_text(text)
    expect(box).to_be_focused()
    expect(box).to_have_value("Half a thought")
    page.get_by_role("link", name="Check the plan").press("Enter")
    expect(button(page, "Approve and go on")).to_be_visible()
    assert page.url.endswith(checked.id)
    go_to(page, "Research")
    go_to(page, "7 proposals")
    expect(page.locator("h1")).to_have_text("Review")


@pytest.fixture
def no_search(environment, monkeypatch):
    """It must come before `dashboard`."""
    for name in ("MEMENTO_TAVILY_URL", "TAVILY_API_KEY"):
        monkeypatch.delenv(name)


@pytest.mark.with_sample
def test_the_front_page_says_what_is_searched_and_leaves_the_sample_once_search_is_set_up(
    no_search, dashboard, page, search
):
    page.goto(dashboard.url)
    expect(page.get_by_text("Searches the sample library (30 documents). The web is off.")).to_be_visible()
    ask(page, "Who bought Brindlewick Cells?")
    go_to(page, "Settings")
    page.get_by_text("More", exact=True).nth(1).click()
    fill(page.get_by_label("Address of a Tavily-compatible server"), search.url)
    page.locator(".st-key-save-search button").click()
    expect(page.get_by_text("Tavily answered with")).to_be_visible()
    go_to(page, "Research")
    expect(page.get_by_text("Searches the web (Tavily).")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Searches the web (Tavily).")).to_be_visible()
