"""The model calls that an experiment makes outside its runs: judging and learning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from agent.home import Home
from agent.models import replies
from agent.research import budget
from agent.text.clean import fit, fit_lines
from storage.lab_records import Experiment
from storage.records import Usage

if TYPE_CHECKING:
    from agent.models.chat import Role


class Advisor:
    def __init__(self, home: Home, experiment: Experiment) -> None:
        self.home, self.experiment = home, experiment
        self.profile = budget.profile(home.settings)
        self.usage = Usage()

    def share(self, fraction: float) -> int:
        """A part of the prompt allowance. A retry shows less, in case the prompt was too long for the server."""
        return int(fraction * self.profile.prompt_tokens * 0.7**self.experiment.failures)

    def text(self, text: str, fraction: float) -> str:
        return fit(text, self.share(fraction))

    def lines(self, lines: Sequence[str], fraction: float) -> list[str]:
        return fit_lines(lines, self.share(fraction))

    def ask(
        self,
        role: "Role",
        prompt: str,
        shape: type[replies.R],
        limits: dict[str, dict[str, Any]] | None = None,
        **variables: Any,
    ) -> replies.R:
        from agent import prompts

        schema = replies.schema(shape, limits or {}, capped=self.profile.small)
        messages = prompts.render(prompt, brief=self.text(self.experiment.template.brief, 0.1), **variables)
        messages = prompts.structured(messages, schema, self.home.settings, again=bool(self.experiment.failures))
        reply = self.home.chat.complete(role, messages, prompt, schema, self.profile.reply_tokens)
        self.usage += reply.usage
        return reply.parsed(shape, capped=self.profile.small)
