"""A briefing on its run's page. Each sentence opens, and the analyst can change it and its sections."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent.research import publishing
from agent.text.clean import count
from components import notices, once, report
from components.clickable import clickable
from components.forms import dropdown, form
from components.notices import attempt
from components.run.stamps import digest
from components.server import desk
from components.text import part
from storage.claims import Claim
from storage.questions import is_outdated
from storage.records import Run
from storage.reports import Report, Section

_OPEN = "briefing-dialog"  # the run, and what was clicked. It is kept, so that a rerun does not close the dialog
VERSIONS_LISTED = 30


def show(run: Run, published: Report, *, decides: bool = False) -> None:
    """With a change that is still being checked or written, as that is what the analyst has just made."""
    edits = decides and not is_outdated(run, published)
    shown = publishing.as_decided(run, run.draft) if edits and run.draft and run.draft.change else published
    if edits:
        _toolbar(run, published)
    made = run.claim_decisions if edits else ()
    outlook = report.outlook(run) if is_outdated(run, published) else ""
    picked = clickable("briefing", "briefing.page", run, shown, True, edits, outlook, made, shown is not published)
    action, _, section_id = (picked or "").partition(" ")
    if action in ("sentence", "rewrite"):
        st.session_state[_OPEN] = run.id, picked
        report.close_quote()
    elif action in ("up", "down", "drop", "keep", "retry"):
        _change(run, shown, action, section_id)
    elif picked:
        st.session_state.pop(_OPEN, None)
        report.act(run, shown, picked)
    _dialog(run, shown, edits)


def _toolbar(run: Run, published: Report) -> None:
    briefings = desk().briefings
    versions = [own for own in reversed(run.reports) if own.form == "briefing" and own.question == published.question]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="briefing-tools"):
        part("muted", "Click a sentence to see its quotes, or to edit it.")
        if published.change and published.before and not run.draft:
            undo = partial(briefings.restore, run.id, published.before)
            once.button(
                "Undo", f"undo-{run.id}-{published.revision}", undo, "Undone.", icon=":material/undo:", size="small"
            )
        with dropdown("Title", "edit", f"title-{run.id}-{digest(published.title)}", size="small") as fields:
            fields.text("The title", published.title, required=True)
            fields.submit("Save the title", partial(briefings.rename, run.id), "Saved.")
        with (
            st.popover(count(len(versions), "version"), icon=":material/history:", size="small"),
            st.container(width=420),
        ):
            if picked := clickable("versions", "briefing.versions", versions[:VERSIONS_LISTED]):
                attempt(briefings.restore, run.id, int(picked.split()[1]), done="That version is the latest again.")
                st.rerun()
        report.offer_check(run, published, size="small")


def _change(run: Run, shown: Report, action: str, section_id: str) -> None:
    briefings, place = desk().briefings, next((at for at, own in enumerate(shown.sections) if own.id == section_id), 0)
    changes: dict[str, tuple[Callable[[], None], str]] = {
        "up": (partial(briefings.move, run.id, section_id, place - 1), ""),
        "down": (partial(briefings.move, run.id, section_id, place + 1), ""),
        "drop": (partial(briefings.drop, run.id, section_id), "Dropped. Undo, above the briefing, brings it back."),
        "keep": (partial(briefings.keep, run.id, section_id), "Kept."),
        "retry": (partial(briefings.rewrite, run.id, section_id), ""),
    }
    attempt(changes[action][0], done=changes[action][1])
    st.rerun()


def _dialog(run: Run, shown: Report, edits: bool) -> None:
    run_id, picked = st.session_state.get(_OPEN, ("", ""))
    action, section_id, said = (*picked.split(" ", 2), "", "")[:3]
    section = shown.section(section_id) if run_id == run.id else None
    if section and action == "rewrite" and edits:
        _rewrite(run, section)
    elif section and (claim := next((own for own in section.claims if own.said == said), None)):
        _sentence(run, section, claim, edits and not section.due)
    else:
        _close()


def _close() -> None:
    st.session_state.pop(_OPEN, None)


def _closing(action: Callable[..., object]) -> Callable[..., None]:
    def act(*arguments: object) -> None:
        action(*arguments)
        _close()

    return act


def _begin() -> None:
    """A dialog runs again by itself, so it shows its own refusals, and has the page drawn once it has acted."""
    if _OPEN not in st.session_state:
        st.rerun()
    with st.container():
        notices.show()


@st.dialog("A statement and its quotes", width="medium", on_dismiss=_close)
def _sentence(run: Run, section: Section, claim: Claim, edits: bool) -> None:
    def save(text: str, judgement: bool | None = None) -> None:
        if text != claim.text or judgement not in (None, claim.verdict == "judgement"):
            desk().briefings.edit(run.id, claim.said, text, section=section.id, judgement=judgement)

    _begin()
    name = f"sentence-{run.id}-{section.id}-{digest(claim.said)}"
    part("briefing.about", claim)
    if edits:
        with st.expander("Edit", icon=":material/edit:"), form(name, enter_to_submit=False) as fields:
            fields.area("The value" if claim.subject else "The sentence", claim.text, required=True)
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                if not claim.subject:
                    fields.tick("It is a judgement, which no source states", claim.verdict == "judgement")
                fields.submit("Save and check", _closing(save))
    with st.container(horizontal=True, gap="xsmall"):
        if finder := next((item.node for item in claim.evidence if item.node), None):
            report.tree_button(run, finder, _close)
        if edits and not (claim.verified or claim.due or run.draft):
            confirm = _closing(partial(desk().steering.confirm, run.id, claim.said))
            once.button("Confirm", f"confirm-{name}", confirm, "Confirmed in your name.", icon=":material/check:")
        if edits:
            delete = _closing(partial(desk().briefings.edit, run.id, claim.said, "", section=section.id))
            once.button("Delete", f"delete-{name}", delete, "Deleted. Undo brings it back.", icon=":material/delete:")


@st.dialog("Change a section", on_dismiss=_close)
def _rewrite(run: Run, section: Section) -> None:
    briefings = desk().briefings

    def save(heading: str, instruction: str) -> None:
        if heading != section.heading:
            briefings.rename(run.id, heading, section=section.id)
        if instruction or heading == section.heading:
            briefings.rewrite(run.id, section.id, instruction)

    _begin()
    with form(f"section-{run.id}-{section.id}-{digest(section.heading)}") as fields:
        fields.text("Heading", section.heading, required=True)
        fields.text("How should it be rewritten?", placeholder="Shorter · For the board · Add a table")
        edited = " Your edits to it may go, and stay in the earlier version." * section.edited
        part("muted", f"With only a new heading, the text stays. Otherwise it is written and checked again.{edited}")
        fields.submit("Change the section", _closing(save))
