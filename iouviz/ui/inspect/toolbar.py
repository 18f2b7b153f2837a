"""The row above Inspect's picture."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from iouviz.detections import ImageInfo
from iouviz.matching import Matcher
from iouviz.ui.inspect.state import settings
from iouviz.ui.widgets import Binding, memo, menu
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import verdicts_of
from iouviz.work import Work

VIEWS = ("Verdicts", "NMS", "Matrix")
_MOST_LISTED = 10_000


def image_picker(space: Workspace, work: Work) -> int:
    images = work.dataset.images
    order = memo("worst_first", (work, space.iou, space.score, space.protocol), lambda: _worst_first(space, work))
    if space.image is None or space.image >= len(images):
        # The sample opens on its clearest photograph, and people's own files on their worst.
        space.image = 0 if work.example else next((image for image in order if work.photos[image]), order[0])
    names = memo("image_names", (images,), lambda: _distinct_names(images))

    def show(name: str) -> None:
        space.image = names.index(name)
        space.select(None)

    listed = dict.fromkeys(names[image] for image in (*order, space.image))
    binding = Binding(f"image_{id(images)}", names[space.image], show).select(listed)
    st.selectbox("Image, worst first" if len(images) > 1 else "Image", **binding)
    return space.image


def _distinct_names(images: Sequence[ImageInfo]) -> list[str]:
    uses = Counter(image.name for image in images)
    return [image.name + f" ({place})" * (uses[image.name] > 1) for place, image in enumerate(images, 1)]


def _worst_first(space: Workspace, work: Work) -> list[int]:
    if len(work.dataset.images) == 1:
        return [0]
    matcher = memo("matcher", (work, space.protocol), lambda: Matcher.of(work.dataset, space.protocol))
    return [*verdicts_of(matcher, space.iou, space.score).by_image.worst_first[:_MOST_LISTED].tolist()]


def thresholds(space: Workspace, work: Work) -> None:
    st.slider("IoU threshold", 0.01, 1.0, step=0.01, width=160, **Binding.to(space, "iou").field())
    # Some tools write scores as percentages.
    top = max(1.0, float(work.dataset.predictions.scores.max(initial=0)))
    space.score = min(space.score, top)
    binding = Binding.to(space, "score").field()
    st.slider("Score cut", 0.0, top, step=0.01, width=160, disabled=work.dataset.predictions.score is None, **binding)


def view_options(work: Work) -> None:
    chosen = settings()
    binding = Binding.to(chosen, "view").buttons()
    st.segmented_control("View", VIEWS, required=True, label_visibility="collapsed", **binding)
    names = list(dict.fromkeys(category.name for category in work.dataset.classes))
    chosen.classes = [name for name in chosen.classes if name in names]
    contents = menu("Show")
    if not contents.open:
        return
    with contents:
        binding = Binding.to(chosen, "colour_by").buttons()
        st.segmented_control("Colour by", ("Verdict", "Class", "IoU"), required=True, **binding)
        st.multiselect("Classes", names, placeholder="All", **Binding.to(chosen, "classes").buttons())
