"""What a solver's action yields."""

from dataclasses import dataclass, field

from storage.records import Evidence, Move


@dataclass(frozen=True)
class OpenPage:
    heading: str
    labels: dict[int, str]  # of the elements that are shown, by number
    lines: list[str]
    digest: str
    picture: bytes


@dataclass(frozen=True)
class Observation:
    moves: list[Move]
    seen: list[Evidence] = field(default_factory=list)
    problem: str = ""
    page: OpenPage | None = None

    @classmethod
    def of(cls, move: Move, summary: str, seen: list[Evidence]) -> "Observation":
        return cls([move.model_copy(update={"summary": summary})], seen)

    @classmethod
    def failed(cls, move: Move, problem: str) -> "Observation":
        return cls([move.model_copy(update={"problem": problem})], [], problem)
