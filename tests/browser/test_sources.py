"""From a question on an attached file to its printed page, and looking after that document, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from agent.desk import Desk
from tests.browser.dashboard import ask, button, choose, fill, go_to, inspect, status
from tests.browser.test_steering import serious_faults
from tests.site import pdf
from tests.test_corrections import FACT, REPORT, as_the_release_read_it
from tests.test_web_search import only_ask
from tests.world import BUYER


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def link(scope, name):
    return scope.get_by_role("link", name=name)


def shows_the_marked_page(viewer):
    expect(viewer).to_contain_text("Page 2 of 3")
    expect(viewer.locator(".md-sheet mark")).to_be_in_viewport()
    expect(viewer.get_by_role("img", name="Page 2 of")).to_have_js_property("naturalHeight", 2200)


@pytest.mark.slow
def test_a_citation_of_an_attached_pdf_opens_its_page_from_every_place(dashboard, page, model):
    with Desk() as desk:
        desk.library.upload([("notes.md", b"Ferries leave twice daily."), ("other.md", b"Salt is cheap.")], wait=False)
    only_ask(model, BUYER)
    page.goto(dashboard.url)
    page.get_by_text("Choose or attach documents").click()
    choose(page, page.get_by_role("combobox", name="Read only these documents"), "notes.md")
    page.keyboard.press("Escape")
    page.locator("input[type=file]").set_input_files([file("deal €.pdf", REPORT), file("cut.pdf", REPORT[:300])])
    expect(page.get_by_text("cut.pdf was not added.")).to_be_visible()
    expect(page.get_by_text("Searches only notes.md, deal €.pdf in the library. The web is off.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Searches only deal €.pdf, notes.md in the library.")).to_be_visible()
    ask(page)
    expect(status(page)).to_contain_text("Done")
    expect(page.locator(".md-run-title")).to_contain_text("Limited to 2 documents deal €.pdf, notes.md")

    dialog = page.get_by_role("dialog")
    link(page, "Citation 1").first.click()
    shows_the_marked_page(dialog)
    link(dialog, "Next").click()
    expect(dialog).to_contain_text("Page 3 of 3")
    expect(dialog.locator("mark")).to_have_count(0)
    link(dialog, "Back to the quote").click()
    shows_the_marked_page(dialog)
    link(dialog, "As text").click()
    expect(dialog.locator("mark")).to_have_text(FACT)
    with page.expect_download() as saved:
        link(dialog, "Download").click()
    assert (saved.value.suggested_filename, Path(saved.value.path()).read_bytes()) == ("deal €.pdf", REPORT)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)

    inspect(page, "n1")
    link(page.locator(".md-inspector"), "page 2").first.click()
    shows_the_marked_page(dialog)
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    go_to(page, "Review")
    link(page.locator(".md-card"), "page 2").first.click()
    shows_the_marked_page(dialog)


@pytest.mark.slow
def test_an_older_document_is_read_again_corrected_and_searched(dashboard, page, tmp_path):
    with Desk() as desk:
        as_the_release_read_it(desk)
    page.goto(f"{dashboard.url}/library")
    expect(page.locator(".md-list")).to_contain_text("File not kept")
    search, dialog = page.get_by_label("Search inside the documents"), page.get_by_role("dialog")
    fill(search, "flooding of the river")
    expect(page.locator(".md-passages mark")).to_have_text(["river", "flood"])
    page.locator(".md-passages a").first.click()
    expect(dialog).to_contain_text("This is the stored text, not the printed page. It was added by an earlier release")
    button(dialog, "Close").click()
    button(page, "Back to the documents").click()
    expect(search).to_have_value("")
    expect(page.locator(".md-list")).to_be_visible()

    active = b"<html><body><p>A page that would act if it were served.</p><script>alert(1)</script></body></html>"
    for name, content in (("a.pdf", REPORT), ("page.html", active), ("huge.pdf", pdf("Large"))):
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "huge.pdf").open("ab") as huge:
        huge.truncate(101 * 2**20)
    chosen = [tmp_path / name for name in ("a.pdf", "huge.pdf", "page.html")]
    page.locator("input[type=file]:not([webkitdirectory])").set_input_files(chosen)
    expect(page.get_by_text("1 document added. 1 document read again.")).to_be_visible()
    expect(page.get_by_text("huge.pdf was not added.")).to_be_visible()
    expect(page.locator(".md-list")).not_to_contain_text("File not kept")

    page.get_by_role("textbox", name="Title", exact=True).fill("Yearbook")
    page.keyboard.press("Tab")
    page.keyboard.type("Halden Group", delay=40)
    page.keyboard.press("Tab")
    expect(page.locator(".md-list")).to_contain_text("Yearbook a.pdf · undated · Halden Group")
    page.get_by_role("tab", name="Outline").click()
    button(page, "Correct the outline").click()
    page.get_by_label("Headings").fill("# Takeovers [page 2]")
    button(page, "Save the outline").click()
    link(page, "Takeovers").click()
    expect(dialog).to_contain_text("Page 2 of 3")
    page.keyboard.press("Escape")

    link(page, "page.html").click()
    expect(page.locator(".md-source")).to_contain_text("would act")
    page.reload()
    expect(page.locator(".md-source")).to_contain_text("would act")
    reply = page.request.get(dashboard.url + link(page, "Download").get_attribute("href"))
    assert (reply.headers["content-type"], reply.body()) == ("application/octet-stream", active)
    assert reply.headers["content-disposition"].startswith("attachment")
