"""A run played back from its event log. It calls no model and no search."""

import time

import streamlit as st

from agent.views.replay import Frame, frames
from components import report
from components.run.explorer import explorer
from components.server import desk
from components.shell import STATIC
from components.text import part
from storage.records import Run

SECONDS_A_FRAME = 1.0
_scrubber = st.components.v2.component(
    "memento_scrubber",
    html='<input type="range" min="0" aria-label="Step of the run">',
    css="input { display: block; width: 100%; margin: 0; accent-color: var(--md-accent); cursor: pointer; }",
    js=(STATIC / "scrubber.js").read_text("utf-8"),
)


class Player:
    def __init__(self, all_frames: list[Frame]) -> None:
        self.frames, self.at, self.playing, self._shown = all_frames, 0, True, time.monotonic()

    @property
    def last(self) -> int:
        return len(self.frames) - 1

    def tick(self) -> None:
        # A long run plays faster, so that none takes much over a minute.
        if self.playing and time.monotonic() - self._shown >= min(SECONDS_A_FRAME, 60 / len(self.frames)):
            self.seek(self.at + 1, playing=True)

    def seek(self, at: int, *, playing: bool = False) -> None:
        self.at, self._shown = max(0, min(at, self.last)), time.monotonic()
        self.playing = playing and self.at < self.last

    def play(self) -> None:
        self.seek(0 if self.at == self.last else self.at, playing=True)

    def pause(self) -> None:
        self.seek(self.at)

    def next_wave(self) -> None:
        wave = self.frames[self.at].wave
        self.seek(next((at for at, frame in enumerate(self.frames) if frame.wave > wave), self.last))


def replay(run: Run) -> None:
    if st.session_state.get("replaying") != run.id:
        st.session_state.update(replaying=run.id, player=Player(frames(desk().runs.events(run.id))))
    if st.session_state["player"].frames:
        st.fragment(_stage, run_every=0.25)(run)
    else:
        part("empty_state", "Nothing to replay", "This run came without its events.")


def _stage(run: Run) -> None:
    player: Player = st.session_state["player"]
    player.tick()
    frame = player.frames[player.at]
    with st.container(key="live"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            # A click that meets a refresh arrives twice, so each has its own key and action.
            title, icon, act = (
                ("Pause", "pause", player.pause) if player.playing else ("Play", "play_arrow", player.play)
            )
            st.button(title, icon, icon=f":material/{icon}:", type="primary", on_click=act, width=110)
            st.button("Next wave", icon=":material/skip_next:", on_click=player.next_wave)
            # "drawn" makes each rerun a change, which soon corrects a position that was ignored or came out of order.
            _scrubber(
                key="moment",
                data={"at": player.at, "last": player.last, "drawn": time.monotonic()},
                on_moved_change=lambda: player.seek(int(st.session_state["moment"]["moved"]["to"])),
            )
        part("run.moment", frame)
        explorer(run, frame.cards, frame.waves, f"replay-{run.id}", frame.changed)
        if player.at == player.last and run.report:
            report.section("answer", run, run.report)
            report.section("findings", run, run.report)
