"""What a reviewer typed, ticked and chose is what happens, and can be undone. In Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.dashboard import button, card, choose, fill, go_to, textbox
from tests.support import remember

pytestmark = pytest.mark.slow


def load(desk, name, number):
    content = "\n".join(["text,kind", *(f"Search the filings first for {name} {at}.,craft" for at in range(number))])
    return [entry.id for entry in desk.memory_files.load("rules.csv", content.encode())[0]]


def text_of(page, entry_id):
    return textbox(card(page, entry_id), "Text")


def tick(page, entry_id):
    card(page, entry_id).get_by_text("Select").filter(visible=True).click()


def turn(page, way, entry_id):
    button(page, way).click()
    expect(card(page, entry_id)).to_be_in_viewport()


def test_edits_and_ticks_outlive_paging_and_a_refresh(dashboard, page, desk, chroma):
    ids = load(desk, "topic", 24)
    page.goto(f"{dashboard.url}/review")
    turn(page, "Next", ids[20])
    text_of(page, ids[21]).fill("Typed on page two.")
    page.reload()
    expect(text_of(page, ids[21])).to_have_value("Typed on page two.")

    tick(page, ids[22])
    fill(textbox(card(page, ids[22]), "Reason"), "Its own reason")
    expect(button(page, "Reject 1 selected")).to_be_visible()
    turn(page, "Previous", ids[0])
    tick(page, ids[1])
    expect(button(page, "Reject 2 selected")).to_be_visible()
    page.reload()
    expect(button(page, "Clear selection (1 not on this page)")).to_be_visible()
    expect(button(page, "Reject 2 selected")).to_be_visible()
    turn(page, "Next", ids[20])
    expect(card(page, ids[22]).get_by_role("checkbox")).to_be_checked()
    button(page, "Reject 2 selected").click()
    expect(page.get_by_text("Rejected 2 entries.")).to_be_visible()
    assert [desk.memory.get(ids[at]).reason for at in (1, 22)] == ["", "Its own reason"]

    turn(page, "Previous", ids[0])
    fill(text_of(page, ids[0]), "Typed on page one.")
    choose(page, card(page, ids[2]).get_by_role("combobox"), "Insight")
    turn(page, "Next", ids[21])
    page.reload()
    expect(text_of(page, ids[21])).to_have_value("Typed on page two.")
    button(page, "Approve all 22").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [chroma()[ids[at]] for at in (0, 21)] == ["Typed on page one.", "Typed on page two."]
    assert desk.memory.get(ids[2]).kind == "insight"

    later = load(desk, "subject", 21)
    go_to(page, "Memory")
    expect(page.locator(".md-list")).to_be_visible()
    go_to(page, "Review")
    expect(card(page, later[0])).to_be_visible()

    page.reload()
    page.get_by_text("Earlier decisions").click()
    expect(button(page, "Undo")).to_have_count(3)
    button(page, "Undo").last.click()
    expect(page.get_by_role("link", name="Review (23)")).to_be_visible()
    button(page, "Undo").first.click()
    expect(page.get_by_role("link", name="Review (45)")).to_be_visible()
    assert chroma() == {}


def test_the_reviewer_settles_conflicts_and_can_take_that_back(dashboard, page, desk, chroma):
    false, true = remember(desk, "Acme's CEO is Ann."), remember(desk, "Acme's CEO is Cleo.")
    desk.memory.edit(false.id, {"pinned": True})
    texts = ("Acme's CEO is Bob.", "Borg has 3 plants.", "Borg has 5 plants.", "Corvo sells heat pumps.")
    new, three, five, plain = (desk.memory.add(text) for text in texts)
    page.goto(f"{dashboard.url}/review")
    card(page, new.id).get_by_role("radio", name="Replace the old").click()
    expect(card(page, new.id).get_by_text("Tick what to replace")).to_be_visible()
    expect(button(card(page, new.id), "Approve")).to_be_disabled()
    button(page, "Approve all 4").click()
    expect(page.get_by_text("Skipped 3 proposals.")).to_be_visible()
    assert chroma().keys() == {false.id, true.id, plain.id}
    for one, other in ((three, five), (five, three)):
        expect(card(page, one.id)).to_contain_text("contradicts another proposal")
        expect(card(page, one.id).locator(".md-brief")).to_contain_text(other.text)

    card(page, new.id).get_by_test_id("stCheckbox").get_by_text(false.text).click()
    expect(button(card(page, new.id), "Approve")).to_be_enabled()
    page.reload()
    button(card(page, new.id), "Approve").click()
    expect(page.get_by_text("Approved 1 entry, in place of 1 old one.")).to_be_visible()
    assert chroma().keys() == {new.id, true.id, plain.id}
    assert desk.memory.get(new.id).pinned

    page.goto(f"{dashboard.url}/memory?entry={false.id}")
    expect(page.locator(".st-key-entry .md-note").first).to_contain_text(f"Replaced by {new.text}")
    button(page, "Put into use").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".md-pair")).to_contain_text(new.text)
    expect(button(dialog, "Put into use")).to_be_disabled()
    dialog.get_by_role("radio", name="Replace the old").click()
    dialog.get_by_test_id("stCheckbox").get_by_text(new.text).click()
    button(dialog, "Put into use").click()
    expect(page.locator(".st-key-entry .md-badge").first).to_have_text("In use")
    assert chroma().keys() == {false.id, true.id, plain.id}

    page.reload()
    page.get_by_role("tab", name="History").click()
    for undone in ("approved", "replaced"):
        button(page, "Undo").click()
        expect(page.locator(".md-version").first).to_contain_text(f"undid: {undone}")
        expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    assert (desk.memory.get(new.id).status, chroma().keys()) == ("pending", {false.id, true.id, plain.id})


def test_a_merge_starts_from_both_texts_and_its_edit_outlives_a_refresh(dashboard, page, desk, chroma):
    old, new = remember(desk, "Acme has 3 plants."), desk.memory.add("Acme has 4 plants.")
    page.goto(f"{dashboard.url}/review")
    for choice, text in (
        ("Merge", f"{old.text} {new.text}"),
        ("Keep both", new.text),
        ("Merge", f"{old.text} {new.text}"),
    ):
        page.get_by_role("radio", name=choice).click()
        expect(text_of(page, new.id)).to_have_value(text)
    text_of(page, new.id).fill(merged := "Acme went from 3 plants to 4.")
    for _ in range(2):
        page.reload()
        expect(page.get_by_role("radio", name="Merge")).to_be_checked()
        expect(text_of(page, new.id)).to_have_value(merged)
    button(card(page, new.id), "Approve").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert chroma() == {new.id: merged}


def test_approving_all_asks_before_it_replaces_from_an_unopened_page(dashboard, page, desk, chroma):
    old = remember(desk, "Acme has 3 plants.")
    load(desk, "topic", 20)
    desk.setup.save(second_approver=True)
    desk.memory.edit(old.id, {"text": "Acme has 4 plants."})
    page.goto(f"{dashboard.url}/review")
    button(page, "Approve all 21").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Acme has 3 plants.")
    assert chroma() == {old.id: old.text}
    button(dialog, "Approve all 21").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    expect(dialog).to_have_count(0)
    assert chroma()[old.id] == "Acme has 4 plants."
