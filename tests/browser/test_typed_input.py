"""What is typed is kept until it is sent, and is then used or refused with the cause."""

from datetime import date

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from agent.desk import Desk
from tests import world
from tests.browser.dashboard import button, choose, fill, go_to, node, status
from tests.browser.test_settings import KEY, box, save, saved, select
from tests.servers import until


def drafts(page):
    return page.evaluate("JSON.stringify(sessionStorage)")


def test_a_question_outlives_refusals_other_pages_and_a_refresh_until_it_is_asked(dashboard, page, home):
    page.goto(dashboard.url)
    question, as_of, cap = (box(page, title) for title in ("Your question", "As of", "Money cap, in dollars"))
    undated = page.get_by_role("checkbox", name="Let undated sources in")
    fill(question, "Who")
    page.get_by_text("Options").click()
    fill(as_of, "2024-06")
    fill(cap, "0")
    page.get_by_text("Let undated sources in").click()
    button(page, "Research").click()
    expect(page.get_by_role("alert")).to_contain_text("“Money cap, in dollars” must be more than 0, not “0”.")
    expect(page.get_by_role("alert")).to_contain_text("“As of” must be a full date")

    go_to(page, "Library")
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    go_to(page, "Research")
    page.get_by_text("Options").click()
    expect(question).to_have_value("Who")
    expect(as_of).to_have_value("2024-06")
    fill(as_of, "30 June 2024")
    fill(cap, "")
    choose(page, select(page, "Report language"), "Afrikaans")
    page.get_by_role("radio", name="Deep").click()
    page.wait_for_function("Object.keys(sessionStorage).filter((name) => name.endsWith('chosen')).length === 2")
    question.fill(world.QUESTION)  # and the field is never left
    page.reload()
    expect(question).to_have_value(world.QUESTION)
    page.get_by_text("Options").click()
    expect(as_of).to_have_value("30 June 2024")
    expect(undated).to_be_checked()
    expect(page.get_by_role("radio", name="Deep")).to_be_checked()
    button(page, "Research").click()
    expect(node(page, "n0")).to_be_visible()
    with Desk(home) as desk:
        [run] = (desk.runs.get(summary.id) for summary in desk.runs.summaries(5))
    assert (run.question, run.scope.as_of, run.scope.undated) == (world.QUESTION, date(2024, 6, 30), True)
    assert (run.budget.dollars, run.depth, run.language) == (None, "deep", "af")
    expect(status(page)).to_contain_text("Done")
    assert "draft-" not in drafts(page)
    go_to(page, "Research")
    expect(question).to_have_value("")


def test_settings_and_a_form_outlive_a_refresh_but_no_key_or_password_does(dashboard, page, home):
    page.goto(f"{dashboard.url}/settings")
    who, most, address = (
        box(page, title) for title in ("Who uses it", "Most proposals from one run", "SearXNG address")
    )
    fill(most, "2.5")
    save(page, "Not saved. “Most proposals from one run” must be a whole number, not “2.5”.", "memory")
    fill(most, "7")
    page.get_by_label("Brave key", exact=True).fill(KEY)
    address.press_sequentially("http://me:hunter2")
    assert "hunter" not in drafts(page)
    who.fill("the nightly job")
    go_to(page, "Library")
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    go_to(page, "Settings")
    expect(who).to_have_value("the nightly job")
    assert KEY not in drafts(page) + page.url

    page.reload()
    expect(who).to_have_value("the nightly job")
    expect(most).to_have_value("7")
    expect(address).to_have_value("")
    save(page, "Saved.", "memory")
    assert saved(home)["max_proposals"] == 7
    button(page, "Make a token").click()
    expect(page.get_by_text("the nightly job · viewer")).to_be_visible()
    expect(who).to_have_value("")
    assert "draft-" not in drafts(page)

    with Desk(home) as desk:  # another admin
        desk.setup.save(max_proposals=3)
    fill(box(page, "Searches a minute"), "60")
    expect(most).to_have_value("3")


def test_a_refresh_with_a_draft_stays_on_its_page_when_the_server_is_slow_to_name_it(dashboard, page):
    held, sockets, is_slow = [], [], True

    def relay(socket):
        def hear(message):
            if is_slow and socket in sockets[1:] and (held or ForwardMsg.FromString(message).HasField("navigation")):
                held.append(message)
            else:
                socket.send(message)

        sockets.append(socket)
        socket.connect_to_server().on_message(hear)

    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(f"{dashboard.url}/check")
    fill(page.locator("textarea"), "Half a thought")
    page.reload()
    until(lambda: page.wait_for_timeout(50) or held)
    page.wait_for_timeout(2000)  # for all that came before to be drawn, and to ask for a rerun
    while held:
        sockets[-1].send(held.pop(0))
    is_slow = False
    expect(page.locator("textarea")).to_have_value("Half a thought")
    expect(page).to_have_url(f"{dashboard.url}/check")
