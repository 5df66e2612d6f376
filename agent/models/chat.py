"""One call to an OpenAI-compatible chat model, hosted or built in."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agent.errors import StepError
from agent.models import prices, replies
from agent.models.builtin import BuiltinModel
from agent.models.openai_errors import NO_KEY, explained
from agent.retry import patiently
from agent.settings import Settings
from agent.text.clean import estimate_tokens
from storage.records import Usage

Role = Literal["planner", "solver", "judge", "vision"]

# The built-in model serves one request at a time; queueing here keeps the wait out of its time-out.
_builtin_turn = threading.Lock()


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    usage: Usage

    def parsed(self, shape: type[replies.R], *, capped: bool) -> replies.R:
        if self.cut_off:
            raise StepError("The model's reply was cut off at its length limit.")
        return replies.parse(self.text, shape, capped=capped)


class Chat:
    def __init__(self, settings: Settings, builtin: BuiltinModel) -> None:
        self._settings = settings
        self._builtin = builtin
        self._clients: dict[tuple[str, str], ChatOpenAI] = {}

    def name(self, role: Role) -> str:
        """The model's name. For the built-in model this waits until it is downloaded and served."""
        settings = self._settings
        if settings.uses_builtin_model:
            return self._builtin.endpoint(settings.builtin_model).name
        if role == "vision":
            return settings.seeing_model
        judge = role == "judge" and settings.judge_model
        return judge or (role != "solver" and settings.planner_model) or settings.model

    def client(self, role: Role) -> ChatOpenAI:
        settings, model = self._settings, self.name(role)
        url, key = settings.openai_base_url, settings.openai_api_key or NO_KEY
        if settings.uses_builtin_model:
            endpoint = self._builtin.endpoint(settings.builtin_model)
            url, key = endpoint.url, SecretStr(endpoint.key)
        if (url, model) not in self._clients:
            self._clients[url, model] = ChatOpenAI(
                model=model,
                base_url=url or None,
                api_key=key,
                timeout=max(settings.model_timeout, 600 if settings.uses_builtin_model else 0),
                max_retries=0,
                use_responses_api=False,
                # Some hosted models refuse a temperature.
                temperature=0 if settings.uses_builtin_model else None,
            )
        return self._clients[url, model]

    def ping(self, role: Role) -> Completion:
        """The smallest structured request, tried once."""
        schema = {
            "type": "object",
            "properties": {"ok": {"type": "boolean"}},
            "required": ["ok"],
            "additionalProperties": False,
        }
        return self.complete(role, [HumanMessage('Reply with the JSON {"ok": true}.')], "ping", schema, 200, patience=0)

    def complete(
        self,
        role: Role,
        messages: Sequence[BaseMessage],
        name: str,
        schema: dict[str, Any],
        max_tokens: int,
        patience: float = 1,
    ) -> Completion:
        """`patience` is the share of the usual time for which a failing server is tried again."""
        settings = self._settings
        # `extra_body` gives the raw text back, where LangChain's own parsing raises on a reply that could be repaired.
        body: dict[str, Any] = {}
        if settings.structured_output == "json_schema" or settings.uses_builtin_model:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": name, "strict": True, "schema": schema},
            }
        elif settings.structured_output == "json_object":
            body["response_format"] = {"type": "json_object"}

        reply, usage = self.send(
            role,
            messages,
            lambda client: client.invoke(messages, extra_body=body, max_completion_tokens=max_tokens),
            patience,
        )
        return Completion(str(reply.text), reply.response_metadata.get("finish_reason") == "length", usage)

    def send(
        self,
        role: Role,
        messages: Sequence[BaseMessage],
        invoke: Callable[[ChatOpenAI], AIMessage],
        patience: float = 1,
    ) -> tuple[AIMessage, Usage]:
        """Any call of the client: tried again, counted and priced."""
        settings = self._settings

        def call() -> AIMessage:
            client = self.client(role)
            with explained(settings, client.model_name):
                return invoke(client)

        with _builtin_turn if settings.uses_builtin_model else nullcontext():
            reply = patiently(call, patience * settings.retry_seconds, "model")
        counted = reply.usage_metadata
        usage = Usage(
            model_calls=1,
            input_tokens=counted["input_tokens"] if counted else sum(estimate_tokens(m.text) for m in messages),
            output_tokens=counted["output_tokens"] if counted else estimate_tokens(reply.text),
        )
        cost = prices.dollars(settings, self.name(role), usage.input_tokens, usage.output_tokens)
        usage.dollars, usage.unpriced_calls = cost or 0, int(cost is None)
        return reply, usage
