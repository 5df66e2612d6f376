"""A solver in real Chromium, on a loopback site."""

import pytest

from agent.desk import DeskError
from agent.research.tools.browse import LOOP
from agent.tools import toolbox, visit
from tests import register
from tests.site import Site, article
from tests.solver import problems, script
from tests.support import against_full_history, ask, remember

FORM = """<title>Search</title><form method="post" action="/find">
<input name="q" aria-label="Name"><button>Go</button></form>
<script>navigator.sendBeacon("/track", "seen")</script>"""
FOUND = "Norvik Cells holds licence 7731."


@pytest.fixture(autouse=True)
def browsing(site, monkeypatch):
    monkeypatch.setenv("MEMENTO_BROWSER", "1")
    monkeypatch.setattr(visit, "QUIET_SECONDS", 0.15)


def paths(site):
    return [path for path, *_ in site.visits]


def test_fifteen_moves_reach_a_filtered_second_page_with_a_short_context(desk, model, site):
    detour = [("CLICK", "{About}"), ("BACK", ""), ("SCROLL", "down"), ("CLICK", "{Next}"), ("SCROLL", "up")]
    detour += [
        ("SELECT", "{Region} West"),
        ("CLICK", "{Apply}"),
        ("CLICK", "{Next}"),
        ("TYPE", "{Year} 2022"),
        ("CLICK", "{Apply}"),
    ]
    replies = register.visit(model, site, [*detour, *register.DIRECT])
    hint = remember(desk, "When a table is paged, check the last page before giving up.", "insight")
    insight = {"kind": "insight", "when": "a table has filters", "advice": "apply them before turning pages"}
    model.on("propose", {"rules": [insight]})

    run = ask(desk, depth="quick")

    [quote] = run.report.answer.evidence
    assert (run.report.answer.text, run.report.answer.verified) == (register.ANSWER, True)
    assert (quote.quote, quote.url, str(quote.published)) == (register.ROW, f"{site.url}/register", "2024-02-01")
    assert desk.library.source(quote.source).text[quote.start : quote.end] == register.ROW
    moves = [move for move in run.node("n1").trail if move.page]
    assert (len(moves), run.usage.tool_calls, problems(run)) == (15, 15, [])
    assert all(desk.runs.screenshot(run.id, move.page.picture).startswith(b"\xff\xd8") for move in moves)
    calls = model.calls("solve")
    assert hint.text in calls[-1].prompt
    assert "Southfield" not in calls[-1].prompt
    chained, whole = against_full_history(calls[1:], replies[1:])
    print(f"{chained:,} tokens against {whole:,}, {1 - chained / whole:.0%} fewer")
    assert chained <= 0.4 * whole
    assert "The browser found the answer in these steps: 1." in model.calls("propose")[0].prompt
    assert "insight" in [entry.kind for entry in desk.memory.entries(status="pending")]


def test_a_loop_is_noticed_and_a_model_that_sees_gets_the_present_screenshot(desk, model, site, monkeypatch):
    monkeypatch.setenv("MEMENTO_MODEL_SEES", "1")
    register.visit(model, site, [("CLICK", "{Apply}")] * 9)

    run = ask(desk)

    assert problems(run) == [LOOP, LOOP]
    assert "CLICK" not in model.calls("solve")[-1].prompt.rpartition("Actions open")[2]
    assert [len(call.pictures) for call in model.calls("solve")] == [0, 1, 1, 1, 1]


@pytest.mark.parametrize("approve", [True, False])
def test_a_post_waits_for_the_analyst_and_is_sent_once_as_it_was_shown(desk, model, site, approve):
    posted = []

    def find(request):
        posted.append((request.rfile.read(int(request.headers["Content-Length"])), request.headers["Cookie"]))
        request.reply(303, {"Location": "/found"}, b"")

    site.routes["/find"] = find
    site.routes["/form"] = lambda request: request.reply(
        200, {"Content-Type": "text/html", "Set-Cookie": f"visit={len(site.visits)}"}, FORM.encode()
    )
    site.serve("/found", f"<p>{FOUND}</p>")
    script(
        model,
        ("OPEN_PAGE", site.url + "/form"),
        ("TYPE", "{Name} Norvik [enter]"),
        ("SCROLL", "down"),
        answer=FOUND,
        cite="7731",
    )
    run = ask(desk)
    call = run.node("n1").asks_for
    assert (run.status, run.tickets, call.target, call.content, posted) == (
        "waiting",
        [],
        f"POST {site.url}/find",
        "q=Norvik",
        [],
    )

    hold = model.hold("solve", times=1)
    desk.steering.decide_call(run.id, call.id, approve=approve, reason="Not this site.")
    hold.wait()
    desk._home.tools.close()  # the next move must find its way back without sending again
    hold.release()
    run = desk.runs.wait(run.id)

    assert posted == [(b"q=Norvik", "visit=2")] * approve
    assert run.node("n1").answer == FOUND * approve
    assert problems(run) == [f"The analyst declined POST {site.url}/find. Not this site."] * (not approve)
    assert "/track" not in paths(site)


def test_no_request_of_a_page_gets_past_the_address_rules(desk, model, site, monkeypatch):
    monkeypatch.setenv("MEMENTO_ALLOW_HOSTS", f"127.0.0.1:{site.port}")
    with Site() as inner:
        site.serve("/out", "", status=302, Location=inner.url + "/redirected")
        site.serve("/shared.js", f'fetch("{inner.url}/shared")', "text/javascript")
        site.serve("/file", b"PK", "application/zip")
        page = f"""<img src="{inner.url}/img"><img src="/out"><iframe src="{inner.url}/frame"></iframe>
        <link rel="prefetch" href="{inner.url}/prefetch"><a href="/out">Away</a> <a href="/file">File</a>
        <script>fetch("{inner.url}/fetch");
        new WebSocket("ws://127.0.0.1:{inner.port}/ws"); new SharedWorker("/shared.js")</script>"""
        moves = [("OPEN_PAGE", site.serve("/page", page)), ("CLICK", "{Away}"), ("CLICK", "{File}")]
        script(model, *moves, ("OPEN_PAGE", inner.url), ("OPEN_PAGE", "file:///page.html"))

        causes = zip(
            ["private address", "downloads nothing", "private address", "Only addresses"],
            problems(ask(desk)),
            strict=True,
        )

        assert [problem for cause, problem in causes if cause not in problem] == []
        assert inner.visits == []


def test_the_cutoff_holds_for_a_page_and_for_what_its_script_fetches(desk, model, site):
    site.serve("/old", "The plant was enlarged.", "text/plain", Last_Modified="Mon, 01 Jan 2024 00:00:00 GMT")
    site.serve("/new", "The plant burnt down.", "text/plain", Last_Modified="Mon, 01 Sep 2025 00:00:00 GMT")
    site.serve("/live", "The plant was sold off.", "text/plain")
    fetching = """<script>for (const path of ["/old", "/new", "/live"])
        fetch(path).then(reply => reply.text()).then(text => document.body.append(text))</script>"""
    later = site.serve("/later", article("The plant was pulled down.", "2025-10-01"))
    script(model, ("OPEN_PAGE", site.serve("/page", article(fetching, "2024-02-01"))), ("OPEN_PAGE", later))

    run = ask(desk, as_of="2024-12-31")

    prompts = " ".join(call.prompt for call in model.calls())
    assert [part for part in ("enlarged", "burnt", "sold off", "pulled down") if part in prompts] == ["enlarged"]
    left_out = {item.url.removeprefix(site.url): item.why for item in run.excluded}
    assert left_out.items() >= {"/new": "modified", "/live": "undated", "/later": "later"}.items()


@pytest.mark.slow
def test_a_page_that_hangs_costs_one_step_and_each_visit_starts_clean(desk, model, site, monkeypatch):
    monkeypatch.setenv("MEMENTO_TOOL_TIMEOUT", "5")
    plain = site.serve("/plain", f"<p>{FOUND}</p>", Set_Cookie="seen=1")
    script(
        model,
        ("OPEN_PAGE", site.serve("/busy", "<script>while (true);</script>")),
        ("OPEN_PAGE", plain),
        answer=FOUND,
        cite="7731",
    )
    run = ask(desk)
    assert (problems(run), run.node("n1").answer) == (["The page did not respond within 5 s."], FOUND)

    script(model, ("OPEN_PAGE", plain))
    ask(desk)
    assert [headers["Cookie"] for path, _, headers in site.visits if path == "/plain"] == [None, None]


def test_a_missing_extra_names_its_command(desk, monkeypatch):
    monkeypatch.setattr(toolbox, "find_spec", lambda _: None)
    with pytest.raises(DeskError, match=r'pip install -e ".\[browser\]"'):
        ask(desk)
