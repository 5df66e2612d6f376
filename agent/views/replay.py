"""A run's event log as the frames of a replay."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.records import Event, NodeCard, Wave


@dataclass(frozen=True)
class Frame:
    text: str
    actor: str
    seconds: float
    cards: list[NodeCard]
    waves: list[Wave]
    changed: str  # the node to look at

    @property
    def wave(self) -> int:
        return max(card.wave for card in self.cards)


def frames(events: Sequence[Event]) -> list[Frame]:
    """The tree after each event that changed it."""
    cards: dict[str, NodeCard] = {}
    waves: list[Wave] = []
    found: list[Frame] = []
    for event in events:
        waves = [*waves, *event.waves]
        if event.cards:
            cards.update({card.id: card for card in event.cards})
            settled = [card for card in event.cards if card.status not in ("open", "working", "asking")]
            seconds = max(0, event.at.timestamp() - events[0].at.timestamp())
            shown = (settled or event.cards)[0].id
            found.append(Frame(event.text or "Went on", event.actor, seconds, list(cards.values()), waves, shown))
    return found
