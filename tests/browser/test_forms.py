"""Ordering, reading and changing a briefing and a grid, in Chromium."""

from playwright.sync_api import expect

from agent.desk import Desk
from tests import writer
from tests.browser.dashboard import button, choose, fill, node, status, textbox
from tests.browser.test_steering import serious_faults
from tests.servers import sub_question
from tests.test_briefings import only_for
from tests.world import BUYER, CHIEF, FACTS, STAFF

HOSTILE = "<b>Norvik</b> $x$"


def staff_table(call):
    cells = {HOSTILE: ("420 people", FACTS[STAFF]), "Night shift": ("420 people", FACTS[STAFF])}
    rows = [
        {"name": name, "cells": [{"text": text, "evidence": call.cite(quote)}]} for name, (text, quote) in cells.items()
    ]
    return {"blocks": [*writer.section(call)["blocks"], {"kind": "table", "columns": ["Staff"], "rows": rows}]}


def test_a_briefing_is_ordered_checked_edited_and_taken_back(dashboard, page, model):
    model.on("plan", {"questions": [sub_question(BUYER)], "unclear": ["Which sale?"]}, times=1)
    model.on("section", only_for("The business", staff_table))
    page.goto(dashboard.url)
    fill(page.get_by_label("Your question"), writer.REQUEST)
    expect(page.get_by_text("This asks for a briefing.")).to_be_visible()
    fill(textbox(page, "Audience"), "the board")
    choose(page, page.get_by_role("combobox", name="Supervision"), "Check the plan")
    button(page, "Research").click()
    fill(textbox(page, "Which sale?"), "The one of 2024")
    button(page, "Go on to the plan").click()
    button(page, "Approve and go on").click()
    fill(textbox(page, "Place of section 3"), "1")
    button(page, "Approve and write").click()

    briefing, headings = page.locator(".md-briefing"), page.locator(".md-briefing h2")
    expect(headings).to_have_text(["Summary", "The new owner", "The deal", "The business", "Sources"])
    expect(page.locator("h1")).to_have_text(writer.TITLE)
    expect(briefing.locator(".md-lead")).to_contain_text("Judgement")
    expect(briefing.locator(".md-chart .ytick").first).to_have_text(HOSTILE)
    assert briefing.bounding_box()["y"] < node(page, "n0").bounding_box()["y"]
    assert "The reader: the board" in model.calls("section")[0].prompt
    expect(status(page)).to_contain_text("Done")
    assert serious_faults(page) == []

    button(briefing.locator("#section-s3"), FACTS[CHIEF]).press("Enter")
    dialog, wrong = page.get_by_role("dialog"), "Ingrid Solberg has led Halden Group for 30 years."
    expect(dialog.locator("blockquote")).to_have_text(FACTS[CHIEF])
    dialog.get_by_text("Edit", exact=True).click()
    fill(textbox(dialog, "The sentence"), wrong)
    button(dialog, "Save and check").click()
    expect(briefing.locator("#section-s3")).to_contain_text("Its quotes do not give the figure 30 years.")
    button(briefing, "Drop: The deal").click()
    expect(headings).to_have_count(4)
    page.reload()
    button(page, "Undo").click()
    expect(headings).to_have_count(5)
    button(briefing, wrong).click()
    button(dialog, "Show in the tree").click()
    expect(page.locator(".md-inspector")).to_contain_text(CHIEF)
    expect(page.locator(".mt-tree")).to_be_in_viewport()


def test_a_grid_fills_live_and_is_sorted_filtered_corrected_and_widened(dashboard, page, model):
    with Desk() as desk:
        desk.library.upload([writer.profile(*maker) for maker in writer.MAKERS.items()], wait=False)
    held = model.hold("solve", about="Corvid Cells: Revenue")
    page.goto(dashboard.url)
    fill(page.get_by_label("Your question"), "The makers")
    choose(page, page.get_by_role("combobox", name="Form"), "Grid")
    fill(textbox(page, "Rows, one on each line"), "\n".join(writer.MAKERS))
    fill(textbox(page, "Column 1"), "Seat")
    fill(textbox(page, "Column 2"), "Revenue")
    expect(textbox(page, "Column 3")).to_be_visible()
    expect(page.get_by_text("6 cells: about")).to_be_visible()
    button(page, "Research").click()

    table, names = page.get_by_role("grid"), page.get_by_role("rowheader")
    expect(page.locator(".mt-coverage")).to_have_text("5 of 6 cells have a value")
    held.release()
    expect(status(page)).to_contain_text("Done")
    button(table, "Revenue").click()
    expect(names).to_have_text(["Corvid Cells", "Aldra Power", "Brenn Storage"])  # by value, not by digits
    assert serious_faults(page) == []

    names.first.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".md-inspector blockquote")).to_have_text("Corvid Cells has its seat in Lindal.")
    button(page, "Correct").click()
    fill(textbox(page, "The right answer"), "Nyhamn")
    button(page, "Save the answer").click()
    expect(table.get_by_role("gridcell").first).to_contain_text("Nyhamnanalyst's answer")

    button(page, "Add a column").click()
    fill(textbox(page, "What to find out about each row"), "Founded")
    button(page, "Add the column").click()
    expect(page.locator(".mt-coverage")).to_have_text("8 of 9 cells have a value · 1 not found")
    assert len(model.calls("solve")) == 9
    page.get_by_label("Rows to show").select_option("Rows with a gap")
    expect(names).to_have_text(["Corvid Cells"])
    button(page, "Graph").click()
    expect(page.locator("[data-node]")).to_have_count(4)
    expect(node(page, "n3")).to_contain_text("2 of 3 found")
