"""A newcomer's tour, from the front page and back to it."""

import pytest
from playwright.sync_api import expect

from agent.desk import Desk
from agent.sample import tour
from tests.browser.dashboard import button, node
from tests.browser.test_steering import serious_faults


@pytest.mark.slow
@pytest.mark.with_sample
def test_the_tour_needs_no_model_and_approves_nothing(dashboard, page, model, search, home):
    def go_on(title):
        bar.get_by_role("link", name="Next").press("Enter")
        expect(bar).to_contain_text(title)
        expect(bar).to_be_focused()

    bar = page.locator(".st-key-tour")
    page.goto(dashboard.url)
    page.get_by_role("link", name="Take the tour").click()
    expect(bar).to_contain_text("1 of 5")
    expect(bar).to_be_focused()
    page.get_by_role("slider").press("End")
    expect(node(page, "n10")).to_be_attached()
    expect(page.locator(".md-moment")).to_contain_text("Wrote the title")
    for in_view in ("n0", "n10"):
        expect(node(page, in_view)).to_be_in_viewport()

    go_on("Open a quote")
    page.reload()
    expect(page.locator(".md-disputes")).to_contain_text("wiring")
    assert serious_faults(page) == []
    page.locator(".md-sentence").last.click()
    expect(page.get_by_role("dialog").locator("blockquote").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    go_on("Compare in a grid")
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator(".st-key-explorer-grid")).to_contain_text("Tobiah Grelling")
    go_on("Decide what is remembered")
    expect(page.get_by_text("Nothing to review")).to_have_count(0)
    button(page, "Show its proposals").click()
    expect(button(page, "Reject").first).to_be_visible()
    go_on("See memory at work")
    expect(page.locator('[data-node][aria-label*="from memory"]').first).to_be_attached()
    page.get_by_text("Memory: 2 entries used").click()
    expect(page.get_by_text("approved on the desk that made the recording")).to_be_visible()

    bar.get_by_role("link", name="Ask your own question").click()
    expect(page.get_by_label("Your question")).to_be_visible()
    with Desk(home) as desk:
        assert {entry.status for entry in desk.memory.entries()} == {"pending"}
    assert model.calls(but="relate") == search.calls() == []


@pytest.mark.slow
@pytest.mark.with_sample
def test_in_a_narrow_window_a_tapped_cell_brings_its_quote_into_view(dashboard, page):
    page.set_viewport_size({"width": 420, "height": 850})
    page.goto(f"{dashboard.url}/?run={tour.manifest().runs['grid']}")
    page.locator(".st-key-explorer-grid").get_by_text("Tobiah Grelling").first.click()
    expect(page.locator(".md-panel blockquote").first).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.with_sample
def test_on_a_phone_the_tour_starts_at_its_top_though_the_invitation_is_far_down(dashboard, page):
    page.set_viewport_size({"width": 390, "height": 660})
    page.goto(dashboard.url)
    page.get_by_role("link", name="Take the tour").click()
    expect(page.get_by_role("slider")).to_be_attached()
    expect(page.get_by_text("1 of 5")).to_be_in_viewport()
