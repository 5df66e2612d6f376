"""A tour of the recorded runs. Its step is in the address, and a bar above the page says what to look at."""

from dataclasses import dataclass, field

import streamlit as st

from agent.sample.tour import Recording
from components import once, scroll
from components.links import page_button
from components.server import desk, may
from components.text import empty_state, part


@dataclass(frozen=True)
class Step:
    recording: Recording
    title: str
    text: str
    page: str = "research"
    view: dict[str, str] = field(default_factory=dict)


STEPS = (
    Step(
        "briefing",
        "Watch the tree grow",
        "The analyst adds questions and corrects an answer that missed a flood. Near the end, the small model"
        " wrongly marks one true answer as contradicted.",
        view={"replay": "1"},
    ),
    Step(
        "briefing",
        "Open a quote",
        "Click a figure or a sentence to see the words that it rests on. Then go to “Where sources disagree”, for two"
        " accounts of one fire. From so small a model, a briefing is only a digest.",
    ),
    Step("grid", "Compare in a grid", "Each cell is a question of its own. Click one to see its quote."),
    Step(
        "briefing",
        "Decide what is remembered",
        "No later run can use a proposal until a person approves it. Approve the sound ones, and edit or reject those"
        " that are vague.",
        page="review",
    ),
    Step(
        "later",
        "See memory at work",
        "This was recorded on a desk where most of those facts had been approved. Its sub-questions needed no search.",
    ),
)


def invitation() -> None:
    if steps := _steps():
        with st.container(border=True, horizontal=True, vertical_alignment="center", key="invitation"):
            part("tour", "New here?", "See three recorded runs in two minutes. It needs no model and no key.")
            _link("Take the tour", "play_circle", *next(iter(steps.items())))


def bar() -> bool:
    """Whether it stands in for the page, as Review would be empty until the proposals have been asked for."""
    if not (wanted := st.query_params.get("tour")):
        return False
    steps = _steps()
    if not (number := next((number for number in steps if str(number) == wanted), 0)):
        return False
    (step, _), order = steps[number], list(steps)
    at, offers = order.index(number), step.page == "review" and may("analyst") and not desk().tour.has_proposed()
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="tour"):
        part("tour", step.title, step.text, f"Tour, {at + 1} of {len(order)}")
        with st.container(horizontal=True, gap="xsmall", width="content"):
            if at:
                _link("Back", "arrow_back", order[at - 1], steps[order[at - 1]])
            else:
                st.empty()  # so that the links keep their places, and none shows twice while the page is drawn
            if order[at + 1 :]:
                _link("Next", "arrow_forward", order[at + 1], steps[order[at + 1]], primary=not offers)
            else:
                page_button("Ask your own question", "add", "research", primary=True, name="tour-end")
    scroll.to_top("tour", number)
    if offers:
        with st.container(key="tour-offer", horizontal_alignment="center"):
            empty_state(
                "The briefing has proposals for memory",
                "Showing them puts them up for review. None is approved for you.",
            )
            once.button("Show its proposals", "tour-proposals", desk().tour.propose, type="primary")
    return offers


def _steps() -> dict[int, tuple[Step, str]]:
    """With their runs' ids, by number. A step goes when its run is deleted."""
    runs = desk().tour.runs()
    return {number: (step, runs[step.recording]) for number, step in enumerate(STEPS, 1) if step.recording in runs}


def _link(title: str, icon: str, number: int, to: tuple[Step, str], *, primary: bool = False) -> None:
    step, run_id = to
    query = {"run": run_id, "tour": str(number)} | step.view
    page_button(title, icon, step.page, primary=primary, name=f"tour-{icon}", **query)
