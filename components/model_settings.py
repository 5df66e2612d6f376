"""The Model card of the Settings page."""

from typing import get_args

import streamlit as st

from agent.config.settings import TITLES, Effort
from agent.models import providers
from agent.models.builtin import CHOICES, cached
from agent.models.builtin_catalog import download_size
from agent.models.providers import Provider
from agent.views.labels import STRATEGIES
from components import background, model_status
from components.model_list import model_field
from components.server import desk
from components.settings_form import SettingsForm, note
from components.text import part
from storage.records import Profile

_BUILT_IN = "Built in"
_PROVIDERS = {provider.name: provider for provider in providers.PROVIDERS}
_OWN_FILE = "A GGUF file of my own"
_EFFORTS = {effort: effort.capitalize() for effort in get_args(Effort)} | {"": "The model's own", "xhigh": "Extra high"}
_OUTPUT = {
    "": "Automatic",
    "json_schema": "By JSON schema",
    "json_object": "By JSON mode",
    "prompt": "By the prompt alone",
}
_ADDRESS, _KEY = "openai_base_url", "openai_api_key"


def model() -> None:
    form = SettingsForm("model")
    saved = _BUILT_IN if form.settings.uses_builtin_model else providers.at(form.settings.openai_base_url).name
    locked = bool(form.fixed & {_ADDRESS, _KEY})
    with st.container(border=True):
        st.subheader("Model", anchor=False)
        with st.container(key="provider"):
            chosen = form.alternative("Provider", [_BUILT_IN, *_PROVIDERS], saved, disabled=locked)
        if locked:
            part("muted", "The environment sets the provider, so it cannot be changed here.")
        # Nothing that was typed or saved for one provider carries over to the next.
        form.section(chosen, blank=chosen not in (saved, _BUILT_IN))
        with st.container():
            refusal = _builtin(form) if chosen == _BUILT_IN else _server(form, _PROVIDERS[chosen])
        form.submit(lambda: desk().setup.check_model(download=False), refusal)


def _builtin(form: SettingsForm) -> str:
    """Draws the fields, and returns why they cannot be saved, if so."""
    current = form.settings.builtin_model
    part("muted", f"It runs on this machine, with no key. {model_status.SMALL_MODEL}")
    own = _OWN_FILE if desk().person.local else current
    labels = {choice: CHOICES.get(choice, choice) for choice in (*CHOICES, own)}
    form.choice("builtin_model", labels, value=current if current in labels else own)
    if form.values["builtin_model"] == _OWN_FILE:
        path = "" if current in CHOICES else current
        form.text("builtin_model", "The file's path", value=path, name="model-file")
    choice = form.values["builtin_model"]
    if form.settings.uses_builtin_model and choice == current:
        model_status.offer()
    elif choice in CHOICES and not cached(choice):
        note(f"{download_size(choice)} Saving does not start it.", "busy", "This model is not downloaded yet.")
    _strategy(form)
    if not form.settings.uses_builtin_model:
        note("Saving removes the server's address and key.", "caution")
    form.values |= {_KEY: "", _ADDRESS: ""}
    return "" if choice else "Type the path of the GGUF file, or choose another model."


def _server(form: SettingsForm, provider: Provider) -> str:
    """Draws the fields, and returns why they cannot be saved, if so."""
    with st.container():
        if provider.hint:
            part("muted", provider.hint)
    form.address(_ADDRESS, provider.address, placeholder=provider.address or "https://example.com/v1")
    form.key(_KEY, f"Paste your {provider.name} key" if provider.needs_key else "None, unless the server asks for one")
    lacking = _lacking(form, provider)
    model_field(form, provider, lacking)
    _strategy(form)
    with st.expander("More", type="compact"):
        _more(form)
    if (form.values["price_input"] is None) != (form.values["price_output"] is None):
        return lacking or f"Give both “{TITLES['price_input']}” and “{TITLES['price_output']}”, or neither."
    return lacking


def _lacking(form: SettingsForm, provider: Provider) -> str:
    address = form.values[_ADDRESS]
    if not address:
        return f"“{TITLES[_ADDRESS]}” is empty. Type the address of the server."
    if "YOUR-RESOURCE" in address.upper():
        return f"Put your resource's name in place of YOUR-RESOURCE in “{TITLES[_ADDRESS]}”."
    if provider.needs_key and not form.has_key(_KEY):
        return f"{provider.name} needs a key. Paste it into “{TITLES[_KEY]}”, or choose {_BUILT_IN}."
    return ""


def _strategy(form: SettingsForm) -> None:
    """One for all providers."""
    form.choice("strategy", STRATEGIES, value=form.settings.strategy, name="strategy")


def _more(form: SettingsForm) -> None:
    profile = _profile(form)

    def automatic(name: str, value: str) -> str:
        return f"Automatic: {value}" if profile and not form.settings.is_given(name) else "Automatic"

    known = profile or Profile()
    part("muted", "An empty field follows the model and its server.")
    with st.container(horizontal=True, key="model-limits"):
        form.number(
            "context_tokens",
            placeholder=automatic("context_tokens", f"{known.window:,} tokens"),
            help="The tokens that the model takes in one call, prompt and reply together.",
        )
        form.number(
            "reply_tokens",
            placeholder=automatic("reply_tokens", f"{known.reply_room():,} tokens"),
            help="The most tokens that one reply may take, with its reasoning.",
        )
        form.choice("reasoning_effort", _EFFORTS, help="It is sent only to a model that takes it.")
        form.number(
            "model_concurrency",
            placeholder=automatic("model_concurrency", f"{known.calls_at_once:,}"),
            help="How many calls each process makes to the server at the same time.",
        )
        form.number(
            "model_timeout",
            placeholder=automatic("model_timeout", f"{form.settings.model_timeout:g} seconds or more"),
            help="In seconds. Left empty, it grows for a slow model.",
        )
        form.choice("structured_output", _OUTPUT, help="The first way to try. If it is refused, the next is taken.")
        form.text("planner_model", placeholder="The same model", help="It plans, reflects and writes the report.")
        form.text("checker_model", placeholder="The same model", help="It checks each claim against its quotes.")
        form.text("judge_model", placeholder="The planner", help="It scores answers in the Lab.")
    with st.container(horizontal=True, key="model-prices"):
        for side in ("input", "output"):
            name = f"price_{side}"
            form.number(name, f"{TITLES[name]}, in dollars a million tokens", placeholder="The list price, if known")


def _profile(form: SettingsForm) -> Profile | None:
    """What is in force, if the form still names the saved model."""
    settings = form.settings
    same_server = not settings.uses_builtin_model and settings.key_fits(_KEY, form.values[_ADDRESS] or "")
    if not same_server or form.values["model"] != (settings.model if settings.is_given("model") else None):
        return None
    return background.refresh("profile", settings, desk().setup.profile, patience=1).value
