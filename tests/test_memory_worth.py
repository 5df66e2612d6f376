"""What is proposed as a fact, how it is compared with memory, what a run sees of it, and what it was good for."""

import csv
import io
from datetime import date

import pytest

from agent.evidence import support
from agent.facades.review import Decision
from agent.learning import facts
from agent.memory import compare, subjects, worth
from agent.views import contract
from storage.claims import Evidence, TableRow
from storage.records import Run
from tests import judge, world
from tests.servers import Fault, scripted, turn, until
from tests.support import ask, node_of, remember
from tests.world import BUYER, FACTORY, FACTS, STAFF

SHOPS, STORES = "Kestrel Bakeries operates 64 shops.", "Kestrel Bakeries has 70 stores."


def compared(desk, entry, edits=None):
    desk.review.card(entry, edits)
    until(lambda: not desk.review.comparing())
    return desk.review.card(entry, edits)


def facts_of(desk, run):
    return [entry for entry in desk.memory.entries(run_id=run.id) if entry.kind == "fact"]


def test_a_run_sees_the_approved_wording_and_says_what_it_saved(desk, model, search):
    (fact,) = [entry for entry in facts_of(desk, ask(desk)) if entry.text == FACTS[BUYER]]
    wording = "Norvik Cells was bought by Halden Group in March 2024."
    desk.memory.approve([fact.id], text=wording)
    desk.checks.wait()
    model.forget()
    run = ask(desk, world.RELATED_QUESTION)

    (call,) = model.calls("solve")
    assert f"dated 2024-03-12: {wording}" in call.prompt
    assert call.cite(FACTS[BUYER])
    assert node_of(run, BUYER).usage.searches == 0
    told = contract.run(run, [], desk.domains.names())["memory"]
    assert told == {"used": [fact.id], "searches_saved": [world.QUERIES[BUYER]]}


def test_a_fact_that_is_merely_near_comes_after_the_evidence(desk, model):
    near = remember(desk, "Norvik Cells sponsors a rowing club.")
    ask(desk)
    shown = list(model.calls("solve", about=STAFF)[0].sentences.values())
    assert (shown[0], shown[-1]) == (FACTS[STAFF], near.text)


@pytest.mark.parametrize("by", ["the proposer", "its sentences"])
def test_a_compound_finding_is_split_and_each_part_keeps_its_own_quote(desk, model, search, by):
    both = [FACTS[FACTORY], FACTS[STAFF]]
    search.pages = [world.Page("https://trade.example/norvik", "Norvik", "2024-01-01", " ".join(both))]
    compound = " ".join(both) if by == "its sentences" else f"{both[0][:-1]} and employs 420 people."
    model.on("solve", lambda call: turn(answer=compound, evidence=call.cite(*both)))
    model.on("report", lambda call: scripted(call) | {"claims": [{"text": compound, "evidence": call.cite(*both)}]})
    if by == "the proposer":
        worded = [
            {"candidate": 1, "text": text, "subject": "Norvik Cells", "quotes": [at]} for at, text in enumerate(both, 1)
        ]
        model.on("propose", {"rules": [], "facts": worded})
    parts = facts_of(desk, ask(desk))
    assert [(part.text, [item.quote for item in part.evidence]) for part in parts] == [(text, [text]) for text in both]
    assert {(part.subject, part.verdict) for part in parts} == {("Norvik Cells", "supported")}


def test_a_part_that_fails_its_check_leaves_the_fact_as_it_was(desk, model):
    model.on("propose", {"rules": [], "facts": [{"candidate": 1, "text": "Halden Group paid $999 million for it."}]})
    assert sorted(entry.text for entry in facts_of(desk, ask(desk))) == sorted(FACTS.values())


def test_the_proposer_sees_memory_and_a_repeat_in_other_words_renews_a_stale_fact(desk, model):
    remember(desk, "The one plant of Norvik Cells stands in Tromsdal.")
    stale = remember(desk, "Norvik Cells has a workforce of 420.", expires=date(2020, 1, 1))
    model.on(
        "relate",
        lambda call: judge.reply(call, lambda old, new: "same" if "420" in old and "420" in new else "unrelated"),
    )
    offered = facts_of(desk, ask(desk))
    assert "The one plant of Norvik Cells" in model.calls("propose")[0].prompt
    assert FACTS[STAFF] not in [entry.text for entry in offered]
    (renewal,) = [entry for entry in offered if entry.targets]
    (renewed,) = desk.memory.approve([renewal.id])
    assert (renewed.id, renewed.text, renewed.stale) == (stale.id, stale.text, False)


def test_no_fact_from_after_the_cutoff_reaches_the_model_to_be_compared(desk, model):
    remember(desk, "Norvik Cells employs 9,999 people.", dated=date(2026, 1, 1))
    assert FACTS[STAFF] in [entry.text for entry in facts_of(desk, ask(desk, as_of="2025-06-01"))]
    assert not [call for call in model.calls() if "9,999" in call.prompt]


@pytest.mark.both_stores
def test_a_model_finds_the_conflict_that_words_miss_and_judges_an_edit_again(desk, model):
    old = remember(desk, SHOPS)
    model.on("relate", judge.finding({"70 stores": "conflict", "64 stores": "same"}))
    new, other = desk.memory.add(STORES), desk.memory.add("Kestrel Bakeries operates in Cork.")
    card = compared(desk, new)
    assert (card.conflicts, card.relations[old.id].reason, card.unjudged) == ([old], judge.REASON, [])
    assert desk.review.approve_safe([Decision(new.id)]) == ([], [new.id])

    assert compared(desk, other).conflicts == []
    assert compared(desk, other, {"text": "Kestrel Bakeries now has 70 stores."}).conflicts == [old]
    repeat = desk.memory.add("Kestrel Bakeries has 64 stores.")
    assert compared(desk, repeat).repeated == [old]
    assert desk.review.approve_safe([Decision(repeat.id)]) == ([], [repeat.id])

    calls = len(model.calls("relate"))
    compared(desk, new)
    assert len(model.calls("relate")) == calls


def test_a_new_figure_is_never_the_same(desk, model):
    old = remember(desk, SHOPS)
    model.on("relate", judge.finding({"Kestrel": "same"}))
    assert compared(desk, desk.memory.add(STORES)).conflicts == [old]
    more = compared(desk, desk.memory.add("Kestrel Bakeries operates 64 shops in 9 towns."))
    assert (more.conflicts, more.repeated) == ([], [])


def test_a_small_model_is_asked_simply_and_the_dates_tell_an_update(desk, model, monkeypatch):
    monkeypatch.setenv("MEMENTO_MODEL", "smollm3-3b")
    old = remember(desk, SHOPS, dated=date(2023, 1, 1))
    model.on("relate", judge.finding({"Kestrel": "conflict"}))
    cards = [compared(desk, desk.memory.add(f"{STORES} ({y % 9})", dated=date(y, 1, 1))) for y in (2022, 2024)]
    assert [card.relations[old.id].kind for card in cards] == ["conflict", "update"]
    assert "contradiction" in model.calls("relate")[0].prompt


def test_approval_does_not_wait_for_a_comparison(desk, model):
    remember(desk, SHOPS)
    new, held = desk.memory.add(STORES), model.hold("relate")
    card = desk.review.card(new)
    assert (len(card.unjudged), card.hindrance) == (1, "")
    held.wait()
    assert desk.memory.approve([new.id])[0].status == "approved"


def test_a_card_that_was_not_compared_says_why(desk, model, monkeypatch):
    monkeypatch.setenv("MEMENTO_COMPARISONS_PER_HOUR", "2")
    remember(desk, SHOPS)
    cards = [desk.memory.add(f"Kestrel Bakeries operates {number} shops.") for number in (1, 2, 3)]
    assert "analyst" in desk.acting_as("vic", "viewer").review.card(cards[0]).hindrance
    model.on("relate", Fault(401), times=1)
    assert "key" in compared(desk, cards[0]).hindrance
    assert not compared(desk, cards[1]).unjudged
    capped = compared(desk, cards[2])
    assert "calls are used" in capped.hindrance
    assert capped.conflicts  # by their words
    assert len(model.calls("relate")) == 2


def test_erasing_takes_the_reasons_along(desk, model, home):
    old = remember(desk, "Kestrel Bakeries operates 64 shops, says Quillfeather.")
    model.on("relate", {"relations": [{"pair": 1, "reason": "Quillfeather says 64.", "relation": "conflict"}]})
    assert compared(desk, desk.memory.add("Kestrel Bakeries operates 70 shops.")).relations
    desk.memory.erase(old.id)
    assert [file.name for file in home.rglob("*") if file.is_file() and b"uillfeather" in file.read_bytes()] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Harlow Bakeries is based in Cork.", "Kestrel Bakeries is based in Cork."),
        ("Kestrel Bakeries has a plant in Łódź.", "Kestrel Bakeries has a plant in Porto."),
    ],
)
def test_words_alone_invent_no_conflict(old, new):
    assert judge.by_words(old, new) == "unrelated"


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("北岭电池公司在2024年雇用了420名员工。", True),
        ("北嶺電池は東京に工場を持っている。", True),
        ("它雇用了420名员工和工程师。", False),
        ("北京", False),
    ],
)
def test_a_sentence_without_spaces_can_stand_alone(text, stands):
    assert compare.stands_alone(text) == stands


def test_a_verified_chinese_finding_is_proposed(desk, model, search):
    said = "北岭电池公司在2024年雇用了420名员工。"
    desk.library.upload([("report.md", said.encode())])
    model.on("plan", {"reason": "", "questions": [{"question": "北岭电池公司有多少员工？", "query": "北岭电池 员工"}]})
    model.on("solve", lambda call: turn(answer=said, evidence=call.cite(said)))
    assert [entry.text for entry in facts_of(desk, ask(desk, "北岭电池公司的规模如何？", web=False))] == [said]


def test_a_list_that_leaves_some_out_is_no_fact():
    quote = [Evidence(quote="Four firms make cells: Aldra Power, Brenn Storage, Corvid Cells and Dunlin.")]
    assert compare.lists_only_some("The makers of cells are Aldra Power and Brenn Storage.", quote)
    assert not compare.lists_only_some("The makers are Aldra Power, Brenn Storage, Corvid Cells and Dunlin.", quote)
    assert not compare.lists_only_some("Aldra Power and Brenn Storage are makers of cells.", quote)
    assert not compare.lists_only_some("Among the makers are Aldra Power and Brenn Storage.", quote)
    rows = [Evidence(quote=name, row=TableRow(table=1, number=at, of=44)) for at, name in ((1, "Aldra"), (7, "Brenn"))]
    assert compare.lists_only_some("The late suppliers are Aldra and Brenn.", rows)


@pytest.mark.parametrize(
    ("quote", "said"),
    [
        (
            "The factories of Norvik Cells are in Tromsdal, Ostvik and Lindal.",
            "The factories of Norvik Cells are in Tromsdal and Ostvik.",
        ),
        ("The margin of the Norvik Cells factory was -4.2%.", "The margin of the Norvik Cells factory was 4.2%."),
    ],
)
def test_neither_an_incomplete_list_nor_a_wrong_sign_is_proposed(desk, model, search, quote, said):
    search.pages.append(world.Page("https://trade.example/more", "More", "2024-01-01", f"{quote} A factory tour."))
    model.on("solve", lambda call: turn(answer=said, evidence=call.cite(quote)), about=FACTORY)
    run = ask(desk)
    assert node_of(run, FACTORY).answer == said
    assert said not in [entry.text for entry in facts_of(desk, run)]


def edited_export(desk, edits):
    rows = list(csv.DictReader(io.StringIO(desk.memory_files.export("csv").decode("utf-8-sig"))))
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(row | edits.get(row["id"], {}) for row in rows)
    return file.getvalue().encode()


def test_an_edited_export_comes_back_as_changes_to_its_entries(desk):
    quoted = facts_of(desk, ask(desk))
    desk.memory.approve([entry.id for entry in quoted])
    sourced = remember(desk, SHOPS, cited="The Gazette")
    assert desk.memory_files.preview("memory.xlsx", desk.memory_files.export("xlsx")).rows == []
    reworded = quoted[1].text.replace(".", ", it says.")
    edits = {
        quoted[0].id: {"expires": "2030-01-31"},
        quoted[1].id: {"text": reworded},
        sourced.id: {"source": "The Post"},
    }
    file = edited_export(desk, edits)
    added, _ = desk.memory_files.load("memory.csv", file)
    assert {(entry.change, *entry.targets) for entry in added} == {("edit", entry_id) for entry_id in edits}
    assert desk.memory.get(sourced.id) == sourced
    assert desk.memory_files.preview("memory.csv", file).rows == []

    first, second, third = desk.memory.approve([entry.id for entry in added])
    assert (first.id, first.expires, first.evidence) == (quoted[0].id, date(2030, 1, 31), quoted[0].evidence)
    assert (second.text, second.cited, third.cited) == (reworded, "", "The Post")


def test_an_accent_saved_another_way_is_no_edit(desk):
    entry = remember(desk, "M\u00fcller Bakeries operates 64 shops.")
    file = edited_export(desk, {entry.id: {"text": "Mu\u0308ller Bakeries operates 64 shops."}})
    assert desk.memory_files.preview("memory.csv", file).rows == []


def test_bulk_approval_skips_an_imported_edit_that_conflicts_or_goes_back(desk):
    first, second = remember(desk, SHOPS), remember(desk, "Kestrel Bakeries is based in Cork.")
    file = edited_export(desk, {second.id: {"text": "Kestrel Bakeries operates 12 shops."}})
    desk.memory.edit(first.id, {"expires": date(2030, 1, 1)})
    older, conflicting = desk.memory_files.load("memory.csv", file)[0]
    assert "may be older" in older.reason
    assert [entry.id for entry in desk.review.card(conflicting).at_odds] == [first.id]
    assert desk.review.approve_safe([Decision(older.id), Decision(conflicting.id)])[0] == []


def test_a_dossier_has_a_subjects_facts_and_what_they_replaced(desk):
    first = remember(desk, SHOPS, dated=date(2022, 1, 1))
    for text, year in ((STORES, 2023), ("Kestrel Bakeries has 75 stores.", 2024)):
        new = desk.memory.add(text, dated=date(year, 1, 1))
        (first,) = desk.review.approve([Decision(new.id, change="replace", targets=[first.id])])
    short, other = remember(desk, "Kestrel is based in Cork."), remember(desk, "Harlow Bakeries is based in Cork.")
    (kestrel, harlow), more = desk.browse.dossiers()
    assert (kestrel.subject, harlow.subject, more) == ("Kestrel Bakeries", "Harlow Bakeries", 0)
    lines = [(line.fact, [old.text for old in line.replaced]) for line in kestrel.facts]
    assert lines == [(short, []), (first, [STORES, SHOPS])]
    desk.memory.edit(other.id, {"subject": "Cork"})
    assert [dossier.subject for dossier in desk.browse.dossiers(words="harlow")[0]] == ["Cork"]


@pytest.mark.parametrize(
    ("text", "subject", "period"),
    [
        ("Quorvane Energy had revenue of 910 million crowns in 2024.", "Quorvane Energy", "2024"),
        ("Acme had revenue of 9 million in 2024, up from 7 million in 2023.", "Acme", "2024"),
        ("Shares in Tazzlo Power fell by 18 percent.", "Tazzlo Power", ""),
        ("Ilsa Vantrobe is the chief executive of Quorvane Energy.", "Quorvane Energy", ""),
        ("Acme was founded in 2009 in Cork.", "Acme", ""),
    ],
)
def test_a_subject_and_a_period_are_read_from_the_text(text, subject, period):
    assert (subjects.named_in(text), subjects.period_in(text)) == (subject, period)


@pytest.mark.both_stores
def test_rules_of_poor_runs_and_unused_ones_are_offered_once_and_stay_in_use(desk, monkeypatch, chroma):
    monkeypatch.setattr(worth, "FEWEST_POOR", 2)
    monkeypatch.setattr(worth, "RUNS_UNUSED", 2)
    used = remember(desk, "When a buyer is asked for, ask about the seller first.", "decomposition")
    unused = remember(desk, "When a page has tabs, open the last.", "insight", expires=date(2020, 1, 1))
    runs = [ask(desk, world.RELATED_QUESTION) for _ in range(2)]
    desk.steering.correct(runs[0].id, "n1", "Acme bought Norvik Cells.")
    desk.runs.wait(runs[0].id)

    def offered():
        return [entry for entry in desk.review.pending() if entry.change == "retire"]

    desk.archive.rate(runs[0].id, "poor")
    assert [entry.targets for entry in offered()] == [[unused.id]]
    desk.archive.rate(runs[1].id, "poor")
    assert [entry.targets for entry in offered()] == [[unused.id], [used.id]]
    assert [(run.rating, run.corrections) for run, _ in desk.browse.used_by(used.id)] == [("poor", 0), ("poor", 1)]
    assert chroma().keys() == {used.id, unused.id}

    desk.memory.approve([offered()[0].id])
    desk.memory.reject([offered()[0].id])
    desk.archive.rate(runs[1].id, "poor", "Still poor")
    assert (offered(), chroma().keys()) == ([], {used.id})


def test_a_remark_on_the_sources_or_on_unnamed_firms_is_no_fact():
    assert not compare.stands_alone("The two companies signed a contract for ten years in 2023.")
    assert not compare.stands_alone("According to the sources, there is no evidence that Acme sells pumps.")
    assert compare.stands_alone("According to the Orvel Gazette, Acme sells pumps.")


@pytest.mark.parametrize(
    ("said", "quote", "fact"),
    [
        (
            "the size of a shipping container",
            "Acme's pump is as big as a container.",
            "Acme's pump is as big as a container.",
        ),
        ("Profit fell to 41 million.", "Profit fell to 41 million.", "How is Acme doing? Profit fell to 41 million."),
        ("Acme made a profit of 41 million.", "Profit fell to 41 million.", "Acme made a profit of 41 million."),
    ],
)
def test_a_fragment_or_a_sentence_that_names_nobody_is_not_proposed_as_it_stands(said, quote, fact):
    claim = support.drafted(said, [Evidence(quote=quote)], "How is Acme doing?")
    assert facts.fact_from(Run.model_construct(domain_id=1, id="r1"), claim, None).text == fact
