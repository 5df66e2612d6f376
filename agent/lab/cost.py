"""What an experiment will cost, before it starts."""

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter

from agent.lab.arms import ARMS
from agent.lab.design import RUNS_A_CALL, Design
from agent.models.experience import work_of
from agent.models.known import KnownModels
from agent.research.strategies import STRATEGIES
from storage import experiments, trials
from storage.database import Session
from storage.lab_records import ArmName, Experiment
from storage.records import Profile, Usage

EXPERIMENTS_READ = 10
TRIALS_READ = 140  # of each
LEAST_MEASURED = 3


@dataclass(frozen=True)
class Cost:
    runs: int
    likely: Usage
    most_tokens: int  # what the runs' budgets allow
    measured: bool  # from earlier runs of the same arms, model, template and depth; else by rule of thumb


def estimate(session: Session, models: KnownModels, profile: Profile, design: Design) -> Cost:
    experiment, speed = design.experiment, models.of("solver").speed
    past = _past_usage(session, experiment)
    times = Counter(trial.arm for trial in design.trials)
    likely = Usage()
    for arm, runs in times.items():
        known = past.get(arm, [])
        each = known if len(known) >= LEAST_MEASURED else [_guessed_usage(experiment, profile, speed, arm)]
        likely += _scaled(sum(each, Usage()), runs / len(each))
    likely.seconds /= min(profile.calls_at_once, models.settings.lab_runs, max(1, len(design.trials)))
    learnt_from = len(experiment.sources) + sum(experiment.stages[t.stage].kind == "forward" for t in design.trials)
    judged = experiment.template.form == "list" or (experiment.template.form == "short" and not profile.is_tiny)
    likely += _usage_of_calls(profile, speed, judged * len(design.trials), 0.1)
    if STRATEGIES[experiment.strategy].writes_freely:
        runs_a_call = 1 if profile.is_tiny else RUNS_A_CALL
        calls = 3 * learnt_from / runs_a_call + (experiment.draft == experiment.id)
        likely += _usage_of_calls(profile, speed, calls, runs_a_call / RUNS_A_CALL)
    dollars = models.dollars(profile.planner_model or profile.model, likely.input_tokens, likely.output_tokens)
    likely.dollars, likely.unpriced_calls = dollars or 0, likely.model_calls if dollars is None else 0
    measured = bool(times) and all(len(past.get(arm, [])) >= LEAST_MEASURED for arm in times)
    most = sum(
        n
        * (
            experiment.budget.tokens
            if ARMS[arm].method in ("tree", "react")
            else 3 * (profile.call_tokens + profile.reasoning_tokens)
        )
        for arm, n in times.items()
    )
    return Cost(len(design.trials), likely, most, measured)


def _past_usage(session: Session, experiment: Experiment) -> dict[ArmName, list[Usage]]:
    found: dict[ArmName, list[Usage]] = {}
    same = attrgetter("model", "strategy", "depth", "template.name")
    done = experiments.finished(session)
    for other in [e for e in done if same(e) == same(experiment)][:EXPERIMENTS_READ]:
        for trial in trials.find(session, other.id, state="scored", limit=TRIALS_READ):
            found.setdefault(trial.arm, []).append(trial.usage)
    return found


def _guessed_usage(experiment: Experiment, profile: Profile, speed: float, arm: ArmName) -> Usage:
    spec, caps = ARMS[arm], experiment.budget
    searches = {"react": caps.searches / 2, "tree": caps.searches / 2}.get(spec.method, float(spec.searches))
    steering = caps.waves + 1 + (caps.waves + 2) * STRATEGIES[experiment.strategy].writes_freely  # checks too
    calls = {"react": searches + 1, "tree": searches + steering}.get(spec.method, 1)
    filled = {"closed-book": 0.1, "react": 1.0}.get(spec.method, 0.5)
    return _usage_of_calls(profile, speed, calls, filled) + Usage(searches=round(searches))


def _usage_of_calls(profile: Profile, speed: float, calls: float, filled: float) -> Usage:
    """`filled` is the share of the prompt allowance that each one uses."""
    prompt, reply = int(filled * profile.prompt_tokens), 40 if profile.is_tiny else 400
    seconds = work_of(prompt, reply) / speed
    return _scaled(Usage(model_calls=1, input_tokens=prompt, output_tokens=reply, seconds=seconds), calls)


def _scaled(usage: Usage, factor: float) -> Usage:
    return Usage(
        **{name: value * factor if isinstance(value, float) else round(value * factor) for name, value in usage}
    )
