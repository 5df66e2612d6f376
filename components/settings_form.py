"""What the cards of the Settings page share: fields that are named after settings, and saving them."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from agent.config.settings import KEY_ADDRESSES, TITLES, Settings, on_screen, variable
from agent.desk import DeskError
from agent.facades.setup import Check
from components.fields import Field, Fields
from components.server import desk
from components.text import part

_HIDDEN_LOGIN = "//•••@"
_UNTESTED = "untested"


class SettingsForm:
    """A setting that the environment gives is shown, but locked. An empty field stands for the default."""

    def __init__(self, card: str) -> None:
        self.settings, self.fixed = desk().setup.settings, desk().setup.fixed()
        self.values: dict[str, Any] = {}
        self._card, self._outcome, self._fields = card, f"said-{card}", Fields(f"settings-{card}")
        self._section, self._blank = "", False
        # A key from the environment cannot be removed here, so it would follow its address to any server.
        self._locks = {
            address: f"It goes with the key in the environment, so it is set there too, by {variable(address)}."
            for key, address in KEY_ADDRESSES.items()
            if key in self.fixed
        } | {name: f"Set by {variable(name)} in the environment." for name in self.fixed}
        if f"save-{card}" not in st.session_state:  # back from another page
            self.edited()

    def alternative(self, title: str, names: Sequence[str], saved: str, **options: Any) -> str:
        """A choice that is no setting, but decides which fields follow."""
        options |= {"look": "pills", "wrap": True, "label_visibility": "collapsed", "on_change": self.edited}
        return self._fields.choice(title, {name: name for name in names}, saved, **options).value

    def section(self, name: str, *, blank: bool = False) -> None:
        """The fields from here on belong to one of several alternatives. If `blank`, nothing is saved for this one."""
        self._section, self._blank = name, blank

    def put(self, name: str, text: str) -> None:
        """From a callback, as if it had been typed."""
        self._fields.put(self._named(name), text)
        self.edited()

    def saved(self, name: str) -> Any:
        """None unless it was given."""
        shown = name in self.fixed or (self.settings.is_given(name) and not self._blank)
        return getattr(self.settings, name) if shown else None

    def edited(self) -> None:
        """What was said of the last save no longer describes the card."""
        st.session_state.pop(self._outcome, None)

    def text(self, setting: str, title: str = "", **options: Any) -> None:
        options.setdefault("value", self.saved(setting) or "")
        self.values[setting] = self._draw(self._fields.text, setting, title, **options).value or None

    def address(self, name: str, suggested: str = "", **options: Any) -> None:
        """A password in a saved address is not sent to the browser."""
        saved = self.saved(name) or suggested
        shown = re.sub(r"//[^/]*@", _HIDDEN_LOGIN, saved, count=1)
        self.text(name, value=shown, **options)
        if self.values[name] == shown:
            self.values[name] = saved

    def number(self, name: str, title: str = "", **options: Any) -> None:
        kind = self._fields.whole if Settings.model_fields[name].annotation is int else self._fields.number
        field = self._draw(kind, name, title, value=self.saved(name), **options)
        self.values[name] = None
        with suppress(DeskError):  # saving refuses it
            self.values[name] = field.value

    def tick(self, name: str, title: str) -> None:
        ticked = Settings.model_fields[name].default if (saved := self.saved(name)) is None else saved
        self.values[name] = self._draw(self._fields.tick, name, title, value=ticked).value

    def choice(self, setting: str, labels: Mapping[str, str], **options: Any) -> None:
        """The first is the default."""
        options.setdefault("value", self.saved(setting))
        self.values[setting] = self._draw(self._fields.choice, setting, "", labels=labels, **options).value or None

    def key(self, name: str, placeholder: str = "None") -> None:
        """A saved key is never sent to the browser, and a typed one leaves it once it is saved."""
        kept = self.has_key(name)
        removable = kept and name not in self.fixed
        hint = "A key is set." + " Type to replace it." * removable if kept else placeholder
        typed = self._draw(self._fields.secret, name, "", placeholder=hint).value
        with st.container():  # or the fields below would change slots, and show twice while the page is drawn
            removed = removable and self._draw(self._fields.tick, f"remove-{name}", "Remove the saved key").value
        if typed or removed:
            self.values[name] = typed

    def has_key(self, name: str) -> bool:
        """Whether there is one for the address in the form."""
        if name in self.values:
            return bool(self.values[name])
        return bool(getattr(self.settings, name)) and not self._leaves_behind(name)

    def submit(self, check: Callable[[], Check] | None = None, refusal: str = "") -> None:
        """With a `refusal`, the form cannot be saved as it is."""
        left = [name for name in KEY_ADDRESSES if name not in self.values and self._leaves_behind(name)]
        with st.container():
            if left:
                note("It was given for another address, and is not sent here.", "caution", "Saving removes the key.")
        if st.button("Save and test" if check else "Save", key=f"save-{self._card}", type="primary"):
            self.edited()
            try:
                self._save(self.values | dict.fromkeys(left, ""), refusal)
            except DeskError as error:
                st.session_state[self._outcome] = (str(error), "bad", "Not saved.")
            else:
                self._fields.clear()
                st.session_state[self._outcome] = _UNTESTED
                st.rerun()  # the fields above still describe the old settings
        with st.container(key=f"outcome-{self._card}"):
            self._report(check)

    def _save(self, values: dict[str, Any], refusal: str) -> None:
        self._fields.values()
        if refusal:
            raise DeskError(refusal)
        for name, value in values.items():
            if _HIDDEN_LOGIN in str(value):
                raise DeskError(f"“{TITLES[name]}” has changed, so type its user name and password again.")
        desk().setup.save(**{name: value for name, value in values.items() if name not in self._locks})

    def _report(self, check: Callable[[], Check] | None) -> None:
        if st.session_state.get(self._outcome) == _UNTESTED:
            with st.spinner("Testing"):
                result = check() if check else Check(self._card, True, "")
                verdict = ("good", "Saved.") if result.ok else ("bad", "Saved, but the test failed.")
                st.session_state[self._outcome] = (result.detail, *verdict)
            if check:
                st.rerun()  # a test may have learnt something that the fields show
        if outcome := st.session_state.get(self._outcome):
            note(*outcome)

    def _leaves_behind(self, key: str) -> bool:
        """Whether the form has another address than the one that the saved key is for."""
        address = KEY_ADDRESSES[key]
        if address not in self.values or key in self.fixed or not getattr(self.settings, key):
            return False
        return not self.settings.key_fits(key, self.values[address] or "")

    def _named(self, setting: str) -> str:
        return f"{setting}-{self._section}"

    def _draw(self, field: Callable[..., Field[Any]], setting: str, title: str, **options: Any) -> Field[Any]:
        if setting in self._locks:
            options |= {"disabled": True, "help": self._locks[setting]}
        options.setdefault("name", self._named(setting))
        return field(title or TITLES[setting], on_change=self.edited, **options)


def note(message: str, tone: str, title: str = "") -> None:
    part("note", on_screen(message, in_settings=True), tone, title)
