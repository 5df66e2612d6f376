"""Nothing from after the cutoff reaches the model. The search server here ignores date filters."""

from datetime import date

import pytest

from agent.errors import DeskError
from tests.servers import turn
from tests.site import article
from tests.support import ask, remember
from tests.test_web_search import only_ask, prompts
from tests.world import BURIED, BUYER, CHIEF, FACTS, PAGES, STAFF, Page

UNDATED = Page("https://blog.example/norvik", "A blog", None, "Norvik Cells was bought after a rumour from Zarnby.")


@pytest.mark.parametrize("undated", [False, True])
def test_results_before_after_and_without_a_date(desk, model, search, undated):
    search.pages.append(UNDATED)
    run = ask(desk, as_of="12 March 2024", undated=undated)
    said = prompts(model)
    assert FACTS[BUYER] in said  # of the very day
    assert ("420" in said, "Solberg" in said, "Zarnby" in said) == (False, False, undated)
    assert all("Today is 2024-03-12" in call.prompt for call in model.calls())
    expected = {PAGES[2].url: "later", PAGES[3].url: "later"} | ({} if undated else {UNDATED.url: "undated"})
    assert {item.url: item.why for item in run.excluded} == expected
    assert f"{len(expected)} left out: " in desk.reports.export(run, "md").decode()


def test_an_ambiguous_cutoff_is_refused(desk):
    with pytest.raises(DeskError, match="could be"):
        ask(desk, as_of="03/04/2024")


@pytest.mark.parametrize(
    ("modified", "headers"), [("2025-02-01", {}), ("", {"Last_Modified": "Sat, 01 Feb 2025 10:00:00 GMT"})]
)
def test_a_page_modified_after_the_cutoff_counts_as_later(desk, site, model, search, modified, headers):
    url = site.serve("/jobs", article(BURIED, "2024-01-01", modified), **headers)
    search.pages = [Page(url, "Jobs", "2024-01-01", FACTS[STAFF])]
    only_ask(model, STAFF)
    model.on("solve", turn("SCRAPE_RESULTS", "1"), times=1)
    run = ask(desk, as_of="2024-12-31")
    assert BURIED not in prompts(model)
    assert [(item.why, str(item.dated)) for item in run.excluded] == [("modified", "2025-02-01")]


def test_an_undated_result_is_dated_by_its_page(desk, site, model, search):
    search.pages = [
        Page(site.serve("/old", article(FACTS[STAFF], "2024-01-01")), "Old", None, "Norvik Cells employs people."),
        Page(site.serve("/new", article(BURIED, "2025-01-01")), "New", None, "Norvik Cells employs night people."),
    ]
    only_ask(model, STAFF)
    run = ask(desk, as_of="2024-12-31")
    assert (run.node("n1").answer, "night" in prompts(model)) == (FACTS[STAFF], False)


@pytest.mark.both_stores
def test_later_documents_neither_leak_nor_crowd_out_an_earlier_one(desk, model):
    later = [(f"{n}.txt", f"Date: 2025-01-01\n\nWho bought Norvik Cells? Zarnby {n} did.".encode()) for n in range(70)]
    desk.library.upload([*later, ("deal.txt", FACTS[BUYER].encode())])
    only_ask(model, BUYER)
    assert ask(desk, web=False, as_of="2024-06-01").node("n1").status == "not_found"
    desk.library.set_date("deal.txt", date(2024, 3, 12))
    assert desk.library.upload([("deal.txt", FACTS[BUYER].encode())])[0].status == "unchanged"
    assert ask(desk, web=False, as_of="2024-06-01").node("n1").answer == FACTS[BUYER]
    assert "Zarnby" not in prompts(model)


def test_remembered_facts_keep_to_the_cutoff_even_when_pinned_and_rules_are_exempt(desk, model):
    first = ask(desk)
    desk.memory.approve([entry.id for entry in desk.memory.entries(run_id=first.id)])
    chief = next(entry for entry in desk.memory.entries() if entry.text == FACTS[CHIEF])
    desk.memory.edit(chief.id, {"pinned": True})
    remember(desk, "Norvik Cells was bought after a rumour from Zarnby.")
    model.forget()
    run = ask(desk, as_of="2024-04-01")
    assert run.node("n1").from_memory
    assert not [word for word in ("Solberg", "420", "Zarnby") if word in prompts(model)]
    assert "identify the buyer" in prompts(model)
    assert f"memory:{chief.id}" in [item.url for item in run.excluded]

    # The analyst says that it was known earlier. Its later quote still stays out.
    desk.memory.edit(chief.id, {"dated": date(2024, 1, 1)})
    model.forget()
    ask(desk, as_of="2024-04-01")
    assert ("Solberg" in prompts(model), "The board" in prompts(model)) == (True, False)
