"""One visitor's Playground, and every way that it changes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from iouviz import links
from iouviz.errors import InputError
from iouviz.formats import Format
from iouviz.geometry import Box
from iouviz.parsing import parse_box
from iouviz.photos import Photo, sample
from iouviz.presets import PRESETS, Preset
from iouviz.scene import SIDES, Scene, Side
from iouviz.variants import VARIANTS


@dataclass
class Playground:
    scene: Scene = field(default_factory=Scene)
    upload: Photo | None = None
    problem: str | None = None
    # Numbers that made no box. They stay in the fields, to be corrected or reread.
    drafts: dict[Side, Sequence[float]] = field(default_factory=dict)
    # Raised to replace a box's fields. New widgets can't be overwritten by values still on their way from the old.
    field_versions: dict[Side, int] = field(default_factory=lambda: dict.fromkeys(SIDES, 0))
    revision: int = 0  # raised when the view should check that it still shows the boxes
    query: dict[str, str] = field(default_factory=dict)  # the address bar, as last written
    arranged: bool = False  # whether the person placed these boxes, so that a photograph must not move them

    @property
    def photo(self) -> Photo | None:
        return sample(self.scene.photo) if self.scene.photo else self.upload

    def numbers(self, side: Side) -> Sequence[float]:
        return self.drafts.get(side) or self.scene.numbers(side)

    @contextmanager
    def attempt(self, preamble: str = "") -> Iterator[None]:
        """Bad input becomes the page's message, and the last good scene stays."""
        try:
            yield
        except InputError as error:
            self.problem = preamble + str(error)

    def show(self, scene: Scene, *, rewrite: Sequence[Side] = SIDES) -> None:
        """Take a new scene, and rewrite the fields of these boxes."""
        self.scene, self.problem = scene, None
        self.revision += 1
        for side in rewrite:
            self._rewrite(side)

    def _rewrite(self, side: Side) -> None:
        self.drafts.pop(side, None)
        self.field_versions[side] += 1

    def adjust(self, **settings: Any) -> None:
        self.show(replace(self.scene, **settings), rewrite=SIDES if "format" in settings else ())

    def drag(self, changes: dict[str, Any]) -> None:
        self.arranged, self.problem = True, None
        for side in SIDES:
            if side in changes:
                self.scene = self.scene.with_drawn(side, Box(*changes[side]))
                self._rewrite(side)

    def type(self, side: Side, numbers: Sequence[float]) -> None:
        self.arranged, self.drafts[side] = True, numbers
        with self.attempt():
            self.show(self.scene.with_numbers(side, numbers), rewrite=())
            del self.drafts[side]

    def paste(self, side: Side, text: str) -> None:
        with self.attempt():
            numbers, format = parse_box(text, self.scene.format)
            if format is self.scene.format and len(numbers) == len(format.fields):
                self._rewrite(side)
                self.type(side, numbers)
            else:
                self.show(self.scene.with_numbers(side, numbers, format), rewrite=[side])
                self.arranged = True

    def reread(self, side: Side, format: Format) -> None:
        with self.attempt():
            self.show(self.scene.reread(side, self.numbers(side), format))

    def use_preset(self, name: str) -> None:
        preset = PRESETS[name]
        self.show(self._placed(replace(self.scene, variant=VARIANTS[preset.variant]), preset))
        self.arranged = False

    def use_photo(self, name: str | None, upload: Photo | None = None) -> None:
        """Put a sample, an upload or nothing behind the boxes."""
        with self.attempt():
            photo = sample(name) if name else upload
            scene = replace(self.scene, photo=name)
            if photo:
                photo.preview  # noqa: B018 (decoded now, so that a damaged file leaves the scene as it was)
                scene = scene.with_size(photo.size)
                if not self.arranged:
                    scene = self._placed(scene, self._preset_shown())
            self.upload = upload
            self.show(scene)

    def _preset_shown(self) -> Preset:
        shown = (self.scene.a, self.scene.b)
        scenes = ((preset, self._placed(self.scene, preset)) for preset in PRESETS.values())
        return next((preset for preset, scene in scenes if (scene.a, scene.b) == shown), Preset(*shown))

    @staticmethod
    def _placed(scene: Scene, preset: Preset) -> Scene:
        """A preset's boxes, enlarged a whole number of times to suit a large image."""
        times = max(1, int(min(scene.size[0] / Scene.size[0], scene.size[1] / Scene.size[1])))
        a, b = (Box(*(float(number * times) for number in box[:4])) for box in (preset.a, preset.b))
        return replace(scene, a=a, b=b)

    def open(self, scene: Scene, upload: Photo | None = None) -> None:
        """Take a whole scene from a link or another page."""
        self.show(scene)
        self.upload, self.arranged = upload, (scene.a, scene.b) != (Scene.a, Scene.b)

    def follow_address_bar(self) -> None:
        """Open a link that the person brought, then keep the address bar holding the scene."""
        arrived = st.query_params.to_dict()
        if arrived and arrived != self.query:
            with self.attempt("This link couldn't be opened. "):
                self.open(links.from_query(arrived), self.upload)
            self.query = arrived
        # A bad link stays in the address bar, to be corrected, until something else changes.
        if not (self.problem and arrived):
            self.query = links.to_query(self.scene)
            if self.query != arrived:
                st.query_params.from_dict(self.query)


def playground() -> Playground:
    state: Playground = st.session_state.setdefault("playground", Playground())
    return state
