"""The live tree in a real browser, driven by mouse and keyboard."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import pytest
from axe_playwright_python.sync_playwright import Axe  # type: ignore[import-untyped]
from playwright.sync_api import Locator, Page, expect

from agent.views.tree_assets import tree_html
from components.tree import PLOTLY_URL
from tests.browser.tree_harness import MARKUP, sample_tree
from tests.effort import repeats

ROOT = Path(__file__).parents[2]
BOXES = "cards => cards.map(card => JSON.stringify(card.getBoundingClientRect()))"


@pytest.fixture(scope="module")
def url() -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    harness = Path(__file__).with_name("tree_harness.py")
    command = [sys.executable, "-m", "streamlit", "run", str(harness), f"--server.port={port}"]
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(ROOT)}) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None, "the harness exited"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def visit(page: Page, address: str) -> None:
    page.goto(address)
    page.locator(".mt-plot .js-line").first.wait_for(state="attached")


def node(page: Page, name: str) -> Locator:
    return page.locator(f'[data-node="{name}"]')


def centre(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def zoom(page: Page) -> float:
    return float(page.locator(".mt-tree").get_attribute("data-zoom") or 0)


def wait_for_text(page: Page, text: str) -> None:
    """Checks on every frame; `expect` backs off between tries, which adds up over many clicks."""
    page.wait_for_function(
        "text => [...document.querySelectorAll('[data-testid=stText]')].some(e => e.textContent.includes(text))",
        arg=text,
        timeout=10_000,
    )


def wait_for_reruns(page: Page, count: int) -> None:
    for _ in range(count):
        counter = page.get_by_text("reruns=")
        expect(counter).not_to_have_text(counter.inner_text())


@pytest.mark.slow
def test_every_click_arrives_while_the_tree_grows(page: Page, url: str) -> None:
    visit(page, f"{url}/?nodes=5&grow")
    clicks = repeats(20, thorough=50)
    for click in range(1, clicks + 1):
        name = f"n{click % 4}"
        # Some presses are long enough for a rerun to land between press and release.
        page.mouse.click(*centre(node(page, name)), delay=350 if click % 10 == 0 else 0)
        assert node(page, name).get_attribute("aria-current") == "true"
        wait_for_text(page, f"chosen={name} changes={click};")
    assert page.locator("[data-node]").count() > clicks


def test_the_latest_data_wins_when_the_scripts_load_slowly(page: Page, url: str) -> None:
    # Streamlit imports a component's script from a blob. From an address, it can be held back.
    page.add_init_script(
        "window.blobs = []; URL.createObjectURL = (blob) => `${location.origin}/held/${blobs.push(blob) - 1}`"
    )
    held = []
    page.route("**/held/*", lambda route: held.append(route))
    page.goto(f"{url}/?nodes=5&grow=12")
    page.wait_for_function("+document.body.innerText.match(/reruns=(\\d+)/)?.[1] > 12 && blobs.length === 2")
    assert len(held) == 2
    for route in held:
        script = page.evaluate("at => blobs[at].text()", int(route.request.url.rpartition("/")[2]))
        route.fulfill(body=script, content_type="text/javascript")

    expect(node(page, "n0")).to_be_visible()
    wait_for_reruns(page, 2)
    assert (page.locator("[data-node]").count(), page.locator(".md-clickable").inner_text()) == (17, "17 nodes")


@pytest.mark.slow
def test_view_selection_and_typing_survive_growth(page: Page, url: str) -> None:
    visit(page, f"{url}/?nodes=5&grow")
    node(page, "n2").click()
    page.get_by_role("button", name="Zoom in").click()
    x, y = centre(node(page, "n1"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 40, steps=3)
    page.mouse.up()
    assert centre(node(page, "n1")) == pytest.approx((x + 60, y + 40), abs=1)
    cards = page.locator("[data-node]")
    before = cards.evaluate_all(BOXES)

    for label in ("Inside", "Outside"):
        field = page.get_by_label(label)
        field.press_sequentially("half a")
        wait_for_reruns(page, 2)
        page.keyboard.type(" thought")
        expect(field).to_have_value("half a thought")

    after = cards.evaluate_all(BOXES)
    assert len(after) > len(before)
    assert after[: len(before)] == before
    expect(page.locator(".mt-tree")).to_have_attribute("data-selected", "n2")
    page.get_by_role("button", name="Select the root").click()
    expect(node(page, "n0")).to_have_attribute("aria-current", "true")
    wait_for_text(page, "chosen=n0")


def test_markup_stays_text_and_an_idle_tree_is_left_alone(page: Page, url: str) -> None:
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, f"{url}/?nodes=4&markup")
    expect(node(page, "n1").locator(".mt-question, .mt-answer")).to_have_text([MARKUP, MARKUP])
    expect(page.locator(".mt-reason").nth(1)).to_have_text(MARKUP)
    assert MARKUP in (node(page, "n1").get_attribute("title") or "")

    page.locator(".mt-tree").evaluate(
        """tree => { window.changes = 0; new MutationObserver(() => window.changes++)
            .observe(tree, {subtree: true, childList: true, attributes: true}) }"""
    )
    wait_for_reruns(page, 2)
    assert page.evaluate("window.changes") == 0

    page.get_by_role("button", name="Outline", exact=True).click()
    expect(page.locator('[data-item="n1"] .mt-question')).to_have_text(MARKUP)
    expect(page.locator(".mt-tree").locator("a, b, img")).to_have_count(0)
    assert [address for address in requests if url not in address or "requested" in address] == []
    assert "immutable" in page.request.get(url + PLOTLY_URL).headers["cache-control"]


def test_the_outline_works_by_keyboard(page: Page, url: str) -> None:
    visit(page, f"{url}/?nodes=13")
    page.get_by_role("button", name="Outline", exact=True).press("Enter")
    items = page.get_by_role("treeitem")
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    wait_for_text(page, "chosen=n1")
    expect(items.nth(1)).to_be_focused()
    expect(items.nth(1)).to_have_attribute("aria-selected", "true")
    for key in ("Home", "ArrowLeft"):
        page.keyboard.press(key)
    expect(items).to_have_count(1)
    expect(items).to_contain_text("12 hidden")
    for key in ("ArrowRight", "End"):
        page.keyboard.press(key)
    expect(items).to_have_count(13)
    expect(items.last).to_be_focused()


@pytest.mark.slow
def test_fit_fold_and_find_in_200_nodes(page: Page, url: str) -> None:
    visit(page, f"{url}/?nodes=200&width=620")
    cards = page.locator("[data-node]")
    opening_zoom = zoom(page)
    assert opening_zoom >= 0.8
    page.mouse.move(*centre(node(page, "n1")))
    page.mouse.wheel(0, -200)
    assert zoom(page) == opening_zoom

    page.get_by_role("button", name="Fit the whole tree").click()
    expect(page.locator(".mt-more:visible")).to_have_count(0)
    whole_zoom = zoom(page)
    page.locator('[data-fold="n4"]').click()
    assert int(page.locator('[data-fold="n4"]').inner_text()) == 200 - cards.count() > 0
    assert zoom(page) > whole_zoom, "folding should make the tree shorter"
    assert len(set(cards.evaluate_all(BOXES))) == cards.count()

    page.get_by_role("button", name="Fold all branches").click()
    expect(cards).to_have_count(200)
    page.get_by_role("button", name="Fold all branches").click()
    expect(cards).to_have_count(5)
    page.get_by_role("searchbox").fill("#150")
    expect(page.locator(".mt-tally")).to_have_text("1 of 1")
    expect(node(page, "n150")).to_have_attribute("data-match", "current")
    assert centre(node(page, "n150")) == pytest.approx(centre(page.locator(".mt-stage")), abs=2)
    assert zoom(page) >= 0.8


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_export_works_offline_and_passes_axe(page: Page, scheme: Literal["light", "dark"]) -> None:
    nodes, waves = sample_tree(13, 13)
    nodes[1] = nodes[1].model_copy(update={"question": MARKUP})
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_content(f'<!doctype html><html lang="en" style="color-scheme: light dark">{tree_html(nodes, waves)}')
    page.locator(".mt-plot .js-line").first.wait_for(state="attached")
    node(page, "n1").click()
    expect(page.locator('[aria-current="true"] .mt-question')).to_have_text(MARKUP)

    for view in ("Graph", "Outline"):
        page.get_by_role("button", name=view, exact=True).click()
        results = Axe().run(page, context=".mt-tree")
        assert results.violations_count == 0, results.generate_report()
    assert requests == []
