"""Ties Streamlit's widgets to state that lives elsewhere, and so outlasts a change of page."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import streamlit as st

if TYPE_CHECKING:
    from streamlit.elements.lib.mutable_popover_container import PopoverContainer

T = TypeVar("T")


class Binding(NamedTuple):
    """A value for a widget to show, and where the person's changes go.

    If the value or the options may change while the person is doing something else, change `key` with them: otherwise
    the browser's old value can arrive late and pass for a change.

    Each method gives a widget's keyword arguments. The value is its default too, since a widget that the browser draws
    late, as on a slow first load, misses the value that it was set to.
    """

    key: str
    value: Any
    on_change: Callable[[Any], None]

    @classmethod
    def to(cls, owner: object, name: str) -> "Binding":
        return cls(name, getattr(owner, name), partial(setattr, owner, name))

    def field(self) -> dict[str, Any]:
        """For a slider, a toggle, or a field of text or a number."""
        return self.bare() | {"value": self.value}

    def buttons(self) -> dict[str, Any]:
        """For pills, a segmented control or a multiselect."""
        return self.bare() | {"default": self.value}

    def select(self, options: Iterable[Any], *, clearable: bool = False) -> dict[str, Any]:
        listed = list(options)
        return self.bare() | {"options": listed, "index": None if clearable else listed.index(self.value)}

    def bare(self) -> dict[str, Any]:
        if self.key not in st.session_state or st.session_state[self.key] != self.value:
            st.session_state[self.key] = self.value
        return {"key": self.key, "on_change": lambda: self.on_change(st.session_state[self.key])}


def menu(label: str, *, primary: bool = False) -> "PopoverContainer":
    """A popover that knows whether it is `open`.

    Build a bound widget in it only while it is: in a closed one it would miss new values, and later pass its old one
    off as the person's choice. A menu closes if its look changes.
    """
    return st.popover(label, type="primary" if primary else "secondary", key=f"popover_{label}", on_change="rerun")


def memo(name: str, key: object, compute: Callable[[], T]) -> T:
    """This visitor's last result of that name, computed again only when `key` differs.

    Unlike `st.cache_data` it hashes and copies nothing, and is never shared between visitors.
    """
    held: tuple[object, T] | None = st.session_state.get(f"memo_{name}")
    if held is None or held[0] != key:
        held = st.session_state[f"memo_{name}"] = key, compute()
    return held[1]
