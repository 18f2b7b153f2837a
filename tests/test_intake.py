import io

import numpy as np
import pytest
from PIL import Image

from iouviz import InputError, editing
from iouviz.editing import Ref
from iouviz.geometry import Box
from iouviz.intake import Intake
from iouviz.work import Desk, sample_work

TRUTH = {"truth.csv": b"image,label,x1,y1,x2,y2\na.png,dog,10,10,50,50\nb.png,cat,0,0,20,20"}
PREDICTIONS = {"pred.csv": b"image,label,x1,y1,x2,y2,score\na.png,dog,10,10,50,40,0.9\nc.png,dog,0,0,5,5,0.4"}


def photo(name="a.png", size=(100, 80)):
    buffer = io.BytesIO()
    Image.new("RGB", size).save(buffer, "png")
    return {name: buffer.getvalue()}


@pytest.fixture
def intake():
    return Intake(Desk(sample_work()))


@pytest.fixture
def loaded(intake):
    intake.add_boxes("truth", TRUTH)
    intake.add_boxes("predictions", PREDICTIONS)
    return intake


def counts(intake):
    return len(intake.desk.work.dataset.truth), len(intake.desk.work.dataset.predictions)


def test_the_first_upload_replaces_the_whole_sample(intake):
    intake.add_boxes("predictions", PREDICTIONS)
    assert counts(intake) == (0, 2)
    assert not intake.desk.work.example
    assert intake.desk.work.photos == [None, None]


@pytest.mark.parametrize(
    "files", [{"notes.txt": b"no boxes here"}, {"cut.zip": b"PK\3\4"}, {"cut.json": b'{"images": ['}]
)
def test_a_failed_upload_leaves_the_work_as_it_was(loaded, files):
    before = loaded.desk.work
    with pytest.raises(InputError):
        loaded.add_boxes("truth", files)
    with pytest.raises(InputError):
        loaded.add_photos(files)
    assert loaded.desk.work is before
    loaded.add_photos(photo())
    assert counts(loaded) == (2, 2)


def test_normalised_boxes_wait_for_their_photograph(intake):
    intake.add_boxes("truth", {"a.csv": b"image,label,x1,y1,x2,y2\na.png,dog,10,10,50,50"})
    with pytest.raises(InputError, match="size"):
        intake.add_boxes("predictions", {"a.txt": b"dog 0.5 0.5 0.2 0.5"})
    assert counts(intake) == (1, 0)
    intake.add_photos(photo())
    assert intake.desk.work.dataset.predictions.xyxy.tolist() == [[40, 20, 60, 60]]


def test_an_ambiguous_file_asks(intake):
    intake.add_boxes("truth", {"pasted": b"dog 10 10 50 50"})
    assert {"xyxy", "xywh"} <= {candidate.format for candidate in intake.question.candidates}
    assert intake.desk.work.example
    intake.read_as("truth", "xywh")
    assert intake.question is None
    assert intake.desk.work.dataset.truth.xyxy.tolist() == [[10, 10, 60, 60]]


def test_class_names_join_the_boxes_already_there(intake):
    intake.add_boxes("truth", {"a.txt": b"1 0.5 0.5 0.2 0.5"})
    intake.add_boxes("truth", {"classes.txt": b"cat\ndog\n"})
    truth = intake.desk.work.dataset.truth
    assert truth.classes[truth.label[0]].name == "dog"


def test_edits_outlast_an_upload_to_the_other_side(loaded):
    desk = loaded.desk
    desk.change(editing.move(desk.work.dataset, Ref("truth", 0), Box(1, 2, 3, 4)), "a box moved", ["truth"])
    loaded.add_boxes("predictions", {"new.csv": b"image,label,x1,y1,x2,y2\nb.png,cat,0,0,9,9"})
    assert desk.work.dataset.truth.xyxy[0].tolist() == [1, 2, 3, 4]
    assert [image.name for image in desk.work.dataset.images] == ["a.png", "b.png"]


def test_undo_goes_back_through_edits_resets_and_uploads(loaded):
    desk = loaded.desk
    desk.change(editing.delete(desk.work.dataset, Ref("truth", 0)), "a box deleted", ["truth"])
    desk.reset()
    history = []
    while desk.can_undo:
        history.append(counts(loaded))
        desk.undo()
    assert history == [(2, 2), (1, 2), (2, 2), (2, 0)]
    assert desk.work is sample_work()


def test_removing_the_last_file_brings_the_sample_back(loaded):
    loaded.remove("truth")
    assert counts(loaded) == (0, 2)
    loaded.remove("predictions")
    assert loaded.desk.work is sample_work()


def test_boxes_can_be_drawn_on_a_bare_photograph(intake):
    intake.add_photos(photo())
    dataset = editing.add(intake.desk.work.dataset, "predictions", 0, Box(1, 2, 3, 4), "dog")
    dataset = editing.relabel(dataset, Ref("predictions", 0), "cat")
    assert dataset.predictions.xyxy.tolist() == [[1, 2, 3, 4]]
    assert dataset.classes[dataset.predictions.label[0]].name == "cat"


def test_editing_keeps_every_column_in_step_and_the_original_intact():
    original = sample_work().dataset
    before = original.truth.xyxy.copy()
    edited = editing.add(editing.move(original, Ref("truth", 0), Box(0, 0, 5, 5)), "truth", 1, Box(0, 0, 2, 3), "cat")
    columns = [column for column in vars(edited.truth).values() if isinstance(column, np.ndarray)]
    assert {len(column) for column in columns} == {len(before) + 1}
    assert (original.truth.xyxy == before).all()


@pytest.fixture
def edited_yolo(intake):
    intake.add_boxes("truth", {"a.txt": b"0 0.5 0.5 0.5 0.5\n1 0.1 0.1 0.1 0.1"})
    intake.set_size((640, 480))
    intake.desk.change(editing.delete(intake.desk.work.dataset, Ref("truth", 1)), "a box deleted", ["truth"])
    return intake


def test_class_names_added_later_keep_the_edits(edited_yolo):
    for name in ("dog", "wolf"):
        edited_yolo.add_boxes("truth", {f"{name}.names": f"{name}\ncat".encode()})
        truth = edited_yolo.desk.work.dataset.truth
        assert [truth.classes[label].name for label in truth.label] == [name]


def test_edited_fractions_follow_a_corrected_size_and_then_the_photograph(edited_yolo):
    edited_yolo.set_size((200, 100))
    assert edited_yolo.desk.work.dataset.truth.xyxy.tolist() == [pytest.approx([50, 25, 150, 75])]
    edited_yolo.add_photos(photo(size=(100, 80)))
    assert edited_yolo.desk.work.dataset.truth.xyxy.tolist() == [pytest.approx([25, 20, 75, 60])]
