"""What the page says about the files: what went wrong, what it must ask, and how each was read."""

import streamlit as st

from iouviz.detections import SIDES, Reading
from iouviz.errors import InputError
from iouviz.intake import Question
from iouviz.joining import join
from iouviz.readers import Candidate
from iouviz.readers.pairing import find_photos
from iouviz.ui import shell
from iouviz.ui.files.opening import TITLES
from iouviz.ui.widgets import memo
from iouviz.ui.workspace import Workspace
from iouviz.verdicts import judge
from iouviz.work import Work

_MOST_ROWS_NAMED = 3


def attention(space: Workspace, work: Work) -> None:
    """Whatever the person should know or decide before they believe the picture."""

    def cancel() -> None:
        with space.attempt():
            space.intake.cancel()

    if space.problem:
        shell.problem(space.problem)
    if space.intake.question:
        _ask(space, space.intake.question)
    if space.intake.is_waiting:
        with st.container(horizontal=True, vertical_alignment="center"):
            shell.caption("The last upload is waiting, and is not in use yet.")
            st.button("Cancel", on_click=cancel)
    bad = [row for _, reading in _readings(work) for row in reading.problems]
    if bad:
        more = f"\nand {len(bad) - _MOST_ROWS_NAMED:,} more, listed at the foot of the page" * (
            len(bad) > _MOST_ROWS_NAMED
        )
        shell.problem("\n".join(map(str, bad[:_MOST_ROWS_NAMED])) + more)
    for note in work.dataset.notes:
        shell.note(note)
    if (photos := work.inputs.all_photos) and not any(work.photos):
        shell.note(
            f"The photographs, such as {photos[0].name}, are not named like the images in the boxes' files, "
            f"such as {work.dataset.images[0].name}."
        )


def how_read(work: Work) -> None:
    readings = _readings(work)
    lines = [work.example] if work.example else [f"{title}, {reading}" for title, reading in readings]
    shell.caption("\n".join(lines))
    bad = [row for _, reading in readings for row in reading.problems]
    if len(bad) > _MOST_ROWS_NAMED:
        st.dataframe([row._asdict() for row in bad], hide_index=True)


def _readings(work: Work) -> list[tuple[str, Reading]]:
    sides = [(TITLES[side], work.dataset.side(side)) for side in SIDES] + [(TITLES["rival"], work.rival)]
    return [(title, reading) for title, boxes in sides if boxes is not None for reading in boxes.readings]


def _ask(space: Workspace, question: Question) -> None:
    def answer(format: str) -> None:
        with space.attempt():
            space.intake.read_as(question.slot, format)

    shell.note(f"{question.source} can be read in more than one way. Which is right?")
    sketches = memo("sketches", question, lambda: [_sketch(question, one) for one in question.candidates])
    for candidate, sketch, column in zip(
        question.candidates, sketches, st.columns(len(question.candidates)), strict=True
    ):
        with column:
            st.button(f"{candidate.format}: {candidate.description}", on_click=answer, args=(candidate.format,))
            if sketch:
                shell.picture(sketch, f"The boxes read as {candidate.format}")


def _sketch(question: Question, candidate: Candidate) -> bytes | None:
    """One reading, drawn on the first image that has a photograph and boxes."""
    from iouviz.annotating import annotate, image_bytes  # OpenCV and Matplotlib are slow to import

    given = question.inputs.all_photos
    truth, predictions = (candidate.detections, None) if question.slot == "truth" else (None, candidate.detections)
    dataset = join(truth, predictions, given)
    photos = find_photos(dataset.images, given)
    image = max(candidate.detections.image.tolist(), key=lambda image: photos[image] is not None, default=0)
    try:
        picture = annotate(judge(dataset.on_image(image)), photos[image])
    except InputError:
        return None  # a wrong reading may ask for an enormous blank
    picture.thumbnail((640, 640))
    return image_bytes(picture, "jpg")
