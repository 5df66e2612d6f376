"""A made-up web of six dated pages, and what a sound researcher would make of it."""

from dataclasses import dataclass

QUESTION = "Who runs the buyer of Norvik Cells, and how large is the business that it took over?"
ANSWER = "Ingrid Solberg"
RELATED_QUESTION = "Which company owns Norvik Cells today?"
RELATED_ANSWER = "Halden Group"

BUYER = "Who bought Norvik Cells?"
FACTORY = "Where is the factory of Norvik Cells?"
STAFF = "How many people does Norvik Cells employ?"
CHIEF = "Who is the chief executive of Halden Group?"
WAVE_1 = [BUYER, FACTORY, STAFF]

# The sentence that answers each sub-question, and the query that finds it.
FACTS = {
    BUYER: "Halden Group bought Norvik Cells in March 2024 for $310 million.",
    FACTORY: "Norvik Cells has its only factory in Tromsdal.",
    STAFF: "Norvik Cells employs 420 people.",
    CHIEF: "Ingrid Solberg is the chief executive of Halden Group.",
}
QUERIES = {
    BUYER: "Norvik Cells bought",
    FACTORY: "Norvik Cells factory",
    STAFF: "Norvik Cells employs people",
    CHIEF: "Halden Group chief executive",
}
BURIED = "The night shift at Norvik Cells has 75 workers."  # in a whole page, but in no search result

RULES = [
    {"kind": "decomposition", "when": "a question asks about a buyer", "advice": "identify the buyer before all else"},
    {"kind": "web_action", "when": "searching for a head count", "advice": "query the name with the word employs"},
    {"kind": "craft", "when": "two sources disagree", "advice": "prefer the later filing to a press story"},
]


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    published: str | None
    snippet: str
    rest: str = ""

    @property
    def text(self) -> str:
        return f"{self.snippet} {self.rest}".strip()


PAGES = [
    Page(
        "https://news.example/norvik-sold",
        "A battery maker changes hands",
        "2024-03-12",
        f"{FACTS[BUYER]} Regulators cleared the deal within weeks.",
    ),
    Page(
        "https://trade.example/norvik-plant",
        "Inside the northern plant",
        "2023-09-01",
        f"{FACTS[FACTORY]} The plant draws its power from a nearby dam.",
    ),
    Page(
        "https://jobs.example/norvik",
        "Jobs in the north",
        "2024-06-20",
        f"{FACTS[STAFF]} Most of them were hired locally.",
        f"The canteen opens at dawn. {BURIED}",
    ),
    Page(
        "https://halden.example/board",
        "The board",
        "2025-01-15",
        f"{FACTS[CHIEF]} She trained as a marine engineer.",
    ),
    Page("https://ports.example/ferries", "Ferry timetable", "2022-05-02", "Ferries leave Ostvik twice daily."),
    Page("https://blog.example/sodium", "Notes on sodium", None, "Sodium cells tolerate frost better than most."),
]
