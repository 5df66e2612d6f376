"""A run's event log as the frames of a replay."""

from collections.abc import Sequence
from typing import Any

from agent.research import grids
from agent.views import html
from agent.views.tree_figure import drawn_card, tree_data
from storage.records import Event, Run


def replay_data(run: Run, events: Sequence[Event]) -> dict[str, Any]:
    """A frame for each event that changed the tree, ready for JSON. It holds only the cards that changed.

    A node never moves, so it has its last place from the start.
    """
    last = {card.id: card for event in events for card in event.cards}
    tree = tree_data(list(last.values()), [wave for event in events for wave in event.waves], grids.shown(run))
    places = {node["id"]: node for node in tree["nodes"]}
    current = {card.id: card for card in run.cards()}
    frames, wave = [], 0
    for event in filter(lambda event: event.cards, events):
        wave = max(wave, *(card.wave for card in event.cards))
        settled = [card for card in event.cards if card.status not in ("open", "working", "asking")]
        seconds = max(0, (event.at - events[0].at).total_seconds())
        cards = [
            places[card.id]
            | drawn_card(card)
            | {"html": None if card == current.get(card.id) else html.part("run.card", card)}
            for card in event.cards
        ]
        frames.append(
            {
                "wave": wave,
                "steered": event.actor != "agent",
                "moment": html.part("run.moment", event, wave, seconds),
                "changed": (settled or event.cards)[0].id,
                "cards": cards,
            }
        )
    return {"frames": frames, "columns": tree["columns"], "figure": tree["figure"], "grid": tree["grid"]}
