"""The Lab page, and templates on the Research page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests import world
from tests.browser.dashboard import button, choose, fill, go_to, status
from tests.browser.test_steering import serious_faults
from tests.test_lab_training import LEARNT, change


@pytest.mark.slow
def test_a_draft_is_trained_from_a_mapped_file_and_approved(dashboard, page, model, chroma, tmp_path):
    model.on("learn", {"changes": [change("a question asks about an owner", "first ask who bought the firm")]})
    rows = [f"{world.RELATED_QUESTION} <b>{mark}</b>;{world.RELATED_ANSWER}" for mark in "abcd"]
    (tmp_path / "owners.csv").write_text("\n".join(["Question;Owner", *rows]))
    page.goto(f"{dashboard.url}/lab")
    page.locator("input[type=file]").set_input_files(tmp_path / "owners.csv")
    expect(page.locator(".md-note")).to_contain_text("Choose the column")
    choose(page, page.get_by_role("combobox", name="Answer"), "owner")
    page.get_by_text("Train a draft memory").click()
    expect(page.locator(".md-note", has_text="Estimate")).to_contain_text("5 runs: about")
    button(page, "Start the experiment").click()

    expect(status(page)).to_contain_text("Done · 5 of 5 runs scored")
    expect(page.locator(".md-answer")).to_contain_text("F1 +0.00: not significant")
    expect(page.locator("[data-table=draft]")).to_contain_text(LEARNT)
    expect(page.locator("[data-table=examples]")).to_contain_text("<b>")
    assert serious_faults(page) == []
    assert chroma() == {}
    button(page, "Approve").click()
    expect(page.locator("[data-table=draft] tr", has_text=LEARNT)).to_contain_text("Approved")
    assert LEARNT in chroma().values()
    page.locator("[data-table=examples] a").click()
    expect(page.locator(".md-answer")).to_contain_text(world.RELATED_ANSWER)
    expect(button(page, "Steer")).to_have_count(0)

    model.on("report", {"claims": [], "answer": "Halden"})
    button(page, "New question").click()
    choose(page, page.get_by_role("combobox", name="Template"), "legal")
    for field, text in (("First party", "Norvik Cells"), ("Second party", "Halden"), ("Facts", "A factory dispute.")):
        fill(page.get_by_label(field), text)
    button(page, "Research").click()
    expect(page.locator(".md-answer")).to_contain_text("Halden (second party)")
    go_to(page, "Lab")
    page.get_by_text("Experiments", exact=True).click()
    expect(page.locator(".md-row")).to_contain_text("Training: owners.csv")
