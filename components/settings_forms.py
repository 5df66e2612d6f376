"""The forms of the Settings page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.desk import DeskError
from agent.facades.setup import Check
from agent.models.builtin import CHOICES
from agent.settings import variable
from components import model_status
from components.index_status import rebuilding
from components.server import desk
from components.text import part

_OWN_FILE = "A GGUF file of my own"
_READERS = {"auto": "By Tavily or directly, whichever works", "direct": "Directly", "tavily": "By Tavily only"}
_OUTPUT = {"json_schema": "By JSON schema (best)", "json_object": "By JSON mode", "prompt": "By the prompt alone"}


class Form:
    """Widgets named after settings. One that the environment sets is shown, but locked."""

    def __init__(self) -> None:
        self.settings, self.fixed = desk().setup.settings, desk().setup.fixed()
        self.values: dict[str, Any] = {}

    def field(self, widget: Callable[..., Any], name: str, title: str, **options: Any) -> None:
        if name in self.fixed:
            options |= {"disabled": True, "help": f"Set by {variable(name)} in the environment."}
        if "index" not in options:
            options.setdefault("value", getattr(self.settings, name))
        self.values[name] = widget(title, **options)

    def choice(self, name: str, title: str, labels: dict[str, str]) -> None:
        position = list(labels).index(getattr(self.settings, name))
        self.field(st.selectbox, name, title, options=list(labels), index=position, format_func=labels.get)

    def key(self, name: str, title: str) -> None:
        """A saved key is never sent to the browser."""
        saved = bool(getattr(self.settings, name))
        hint = "A key is set. Type to replace it." if saved else "None"
        self.field(st.text_input, name, title, value="", type="password", placeholder=hint, autocomplete="off")
        if not self.values[name]:
            del self.values[name]
        if saved and name not in self.fixed and st.checkbox("Remove the saved key", key=f"remove-{name}"):
            self.values[name] = ""

    def submit(self, name: str, check: Callable[[], Check] | None = None) -> bool:
        if not st.button("Save and test" if check else "Save", key=f"save-{name}", type="primary"):
            return False
        try:
            desk().setup.save(**{field: value for field, value in self.values.items() if field not in self.fixed})
        except DeskError as error:
            part("note", str(error), "bad", "Not saved.")
            return False
        with st.spinner("Testing"):
            result = check() if check else Check(name, True, "")
        part("note", result.detail, *(("good", "Saved.") if result.ok else ("bad", "Saved, but the test failed.")))
        return True


def model() -> None:
    form = Form()
    with st.container(border=True):
        st.subheader("Model", anchor=False)
        places = ["Built in", "OpenAI or a compatible server"]
        place = st.segmented_control(
            "Where it runs",
            places,
            default=places[not form.settings.uses_builtin_model],
            required=True,
            disabled=bool(form.fixed & {"openai_api_key", "openai_base_url"}),
            label_visibility="collapsed",
        )
        if place == places[0]:
            _builtin(form)
        else:
            _server(form)
        if form.submit("model", lambda: desk().setup.check_model(download=False)):
            desk().setup.prepare_model()
        st.fragment(model_status.download, run_every=1)()


def _builtin(form: Form) -> None:
    current = form.settings.builtin_model
    part("muted", f"It runs on this machine, with no key. {model_status.SMALL_MODEL}")
    choices = list(dict.fromkeys([*CHOICES, _OWN_FILE if desk().person.local else current]))
    position = choices.index(current if current in choices else _OWN_FILE)
    form.field(
        st.selectbox, "builtin_model", "Which", options=choices, index=position, format_func=lambda c: CHOICES.get(c, c)
    )
    if form.values["builtin_model"] == _OWN_FILE:
        form.field(st.text_input, "builtin_model", "The file's path", value="" if current in CHOICES else current)
    if not form.settings.uses_builtin_model:
        part("note", "Saving removes the server's address and key.", "caution")
    form.values |= {"openai_api_key": "", "openai_base_url": ""}


def _server(form: Form) -> None:
    form.field(
        st.text_input, "openai_base_url", "Server address", placeholder="Empty for OpenAI, or http://localhost:11434/v1"
    )
    form.key("openai_api_key", "Model key")
    with st.container(horizontal=True):
        form.field(st.text_input, "model", "Model")
        form.field(st.text_input, "planner_model", "Planner model", placeholder="The same")
        form.field(st.text_input, "judge_model", "Judge model, for the Lab", placeholder="The planner")
    with st.container(horizontal=True):
        for side in ("input", "output"):
            title = f"Dollars a million {side} tokens"
            form.field(st.number_input, f"price_{side}", title, min_value=0.0, placeholder="The list price, if known")
    with st.expander("More", type="compact"), st.container(horizontal=True):
        form.field(st.number_input, "context_tokens", "Context window, in tokens", min_value=2000, step=1000)
        form.choice("structured_output", "Structured replies", _OUTPUT)


def search() -> None:
    form = Form()
    with st.container(border=True):
        st.subheader("Web search", anchor=False)
        form.key("tavily_api_key", "Tavily key")
        form.field(st.checkbox, "keyless_search", "With no key, use Tavily's keyless mode, which has a low rate limit")
        form.field(st.text_input, "searxng_url", "SearXNG address", placeholder="Beside Tavily, or in place of it")
        with st.expander("More", type="compact"):
            form.field(st.text_input, "allow_hosts", "Private hosts whose pages may be read", placeholder="None")
            form.choice("page_reader", "Read pages", _READERS)
            form.field(
                st.text_input, "tavily_url", "Address of a Tavily-compatible server", placeholder="Tavily itself"
            )
        form.submit("search", desk().setup.check_search)


def tools() -> None:
    form = Form()
    with st.container(border=True):
        st.subheader("Tools", anchor=False)
        form.field(st.checkbox, "browser", "A browser, for sites that need scripts or navigation")
        form.field(st.checkbox, "calculation", "Calculation, in a sandbox with no files and no network")
        try:
            file, servers = desk().setup.mcp_servers()
            part("muted", f"MCP servers: {', '.join(servers) or 'none'}. They are listed in {file}, never on a page.")
        except DeskError as error:
            part("note", str(error), "bad")
        form.submit("tools", desk().setup.check_tools)


def media() -> None:
    form = Form()
    with st.container(border=True):
        st.subheader("Pictures and recordings", anchor=False)
        part("muted", "A model turns them into library text, which is labelled as model-made wherever it is cited.")
        form.field(st.checkbox, "model_sees", "The model can see, so show it the browser's screenshots")
        with st.container(horizontal=True):
            form.field(st.text_input, "vision_model", "Vision model", placeholder="The model, if it can see")
            form.field(st.text_input, "transcription_model", "Transcription model", placeholder="Such as whisper-1")
        with st.expander("More", type="compact"):
            form.field(st.text_input, "transcription_url", "Transcription server", placeholder="The model server")
            form.key("transcription_api_key", "Its key")
        form.submit("media")


def memory() -> None:
    form = Form()
    with st.container(border=True):
        st.subheader("Memory", anchor=False)
        with st.container(horizontal=True):
            form.field(st.number_input, "max_proposals", "Most proposals from one run", min_value=0, max_value=100)
            form.field(st.text_input, "embeddings", "Embeddings: builtin, or openai\\:MODEL")
        form.submit("memory", desk().setup.refresh_index)
        rebuilding()
