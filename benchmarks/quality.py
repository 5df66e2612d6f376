"""Arms side by side on the multi-hop questions, with the model that the environment names, and where each loses.

python -m benchmarks.quality DATA train|test HOME [COUNT [ARM...]]

The experiment is kept in HOME, so the same command resumes it, and the dashboard can show it.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from agent.desk import Desk
from agent.facades.lab_plans import Conditions
from agent.lab.results import Results
from agent.lab.scoring import SUCCESS, evidence_recall, f1
from agent.lab.statistics import Estimate
from agent.sources.reader import RESULTS
from benchmarks.corpus_server import CorpusServer
from storage.lab_records import Trial
from storage.records import Run


def outcome(trial: Trial, run: Run, search: CorpusServer) -> str:
    """Where a wrong answer was lost."""
    example = trial.example
    queries = [move.argument for node in run.nodes for move in node.trail if move.action == "SEARCH_WEB"]
    found = {document["id"] for query in queries or [run.question] for document in search.find(query, RESULTS)}
    if trial.score >= SUCCESS:
        return "right"
    if any(f1(node.answer, example.answers) >= SUCCESS for node in run.nodes[1:]):
        return "lost in synthesis"
    if not found.issuperset(example.support):
        return "not found"
    return "not shown" if evidence_recall(run.read, example.support) < 1 else "misread"


def evaluate(desk: Desk, file: Path, count: int, arms: list[str]) -> Results:
    title = f"{file.stem}: {count}, {', '.join(arms)}"
    begun = next((experiment for experiment in desk.lab.all() if experiment.title == title), None)
    if not begun:
        table = desk.lab_plans.table(file.name, file.read_bytes())
        examples = desk.lab_plans.examples(table, desk.templates.get("general"))
        examples = replace(examples, name=title, examples=examples.examples[:count])
        begun = desk.lab.start(desk.lab_plans.evaluation(examples, arms, Conditions()))
    elif begun.status != "done":
        desk.lab.resume(begun.id)
    return desk.lab.results(desk.lab.wait(begun.id).id)


def spread(estimate: Estimate) -> str:
    return f"{estimate.mean:.3f} ({estimate.low:.2f} to {estimate.high:.2f})"


def show(desk: Desk, results: Results, search: CorpusServer) -> None:
    for row in results.scored:
        used, count = row.usage, row.score.n
        scored = [trial for trial in row.trials if trial.state == "scored"]
        runs = [desk.runs.get(trial.run_id) for trial in scored]
        outcomes = Counter(outcome(trial, run, search) for trial, run in zip(scored, runs, strict=True))
        quotes = [item for run in runs if run.report for claim in run.report.claims for item in claim.evidence]
        exact = [item.quote in search.by_url[item.url]["text"] for item in quotes]
        print(
            f"{row.name} on {count}: F1 {spread(row.score)}, all support shown for {row.measures['all_evidence']:.0%}"
        )
        print(f"  a question: {used.searches / count:.1f} searches, {used.tokens / count:.0f} tokens")
        print(f"  {dict(outcomes.most_common())}")
        print(f"  {sum(exact)} of {len(quotes)} quotes are in their source")
    for difference in results.differences:
        print(f"{difference.of} against {difference.against}: {spread(difference.gain)}")


if __name__ == "__main__":
    data, split, home, *rest = sys.argv[1:]
    folder, (count, *arms) = Path(data) / "multihop", rest or ["60"]
    with CorpusServer(folder / "corpus.jsonl") as search, search.in_use(), Desk(home) as desk:
        file = folder / f"{split}.jsonl"
        show(desk, evaluate(desk, file, int(count), arms or ["one-search", "react", "tree"]), search)
