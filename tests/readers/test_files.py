"""Folders, ZIPs, class names and limits."""

import io
import json
import os
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from iouviz.errors import InputError
from iouviz.readers import limits, parse_names, read, read_files, split_files
from iouviz.readers.files import to_text

ROW = b"1 0.5 0.5 0.5 0.5\n"


def picture(width, height):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height)).save(buffer, "PNG")
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


DATA_SET = {
    "set/data.yaml": b"path: /somewhere/else\nnames: [cat, no]\n",
    "set/README.roboflow.txt": b"Resized 1 2 3 4 times",
    "set/train.txt": b"images/train/a.png\n",
    "set/labels/train/a.txt": ROW,
    "set/labels/val/a.txt": ROW,
    "set/images/train/a.png": picture(40, 20),
    "set/images/val/a.png": picture(80, 40),
    "__MACOSX/set/labels/val/._a.txt": b"\0\5\x16\7",
}


@pytest.fixture
def folder(tmp_path):
    for name, data in DATA_SET.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_a_whole_data_set_as_a_folder_or_a_zip(folder):
    for boxes in (read(folder), read_files({"set.zip": zipped(DATA_SET)}), read(list(folder.glob("set/*")))):
        assert sorted(boxes.xyxy.tolist()) == [[10, 5, 30, 15], [20, 10, 60, 30]]
        assert [boxes.classes[label].name for label in boxes.label] == ["no", "no"]


def test_names_and_photographs_are_found_from_a_labels_folder(folder):
    boxes = read(folder / "set/labels/val")
    assert (boxes.xyxy.tolist(), boxes.classes[boxes.label[0]].name) == ([[20, 10, 60, 30]], "no")


def test_given_names_win(folder):
    (folder / "mine.txt").write_text("ant\nbee\n")
    for names in (folder / "mine.txt", ["ant", "bee"], {1: "bee"}):
        boxes = read(folder / "set/labels/val", names=names)
        assert boxes.classes[boxes.label[0]] == ("bee", 1)


def test_uploads_never_reach_the_disk(folder):
    boxes = read_files({str(folder / "set/labels/val/a.txt"): ROW})
    assert (boxes.normalised, boxes.classes[0].name) == (True, "1")


def test_an_upload_splits_into_annotations_and_photographs():
    upload = split_files({"set.zip": zipped(DATA_SET)})
    assert [photo.size for photo in upload.photos] == [(40, 20), (80, 40)]
    assert len(upload.files) == 4


def test_a_broken_file_hides_no_other():
    boxes = read_files({"a.txt": ROW, "b.json": b"{oops"})
    assert len(boxes) == 1
    assert boxes.readings[-1].problems[0].file == "b.json"


def test_copied_voc_files_that_all_name_one_image_stay_apart():
    text = b"<annotation><filename>old.jpg</filename></annotation>"
    assert [image.name for image in read_files({"a.xml": text, "b.xml": text}).images] == ["a", "b"]


@given(st.text("abé°ñ人车бж✅ 12\n", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_misread(text, encoding):
    assert to_text(text.encode(encoding)) == text


def test_a_photograph_beside_its_labels_gives_the_size(tmp_path):
    (tmp_path / "a.txt").write_bytes(ROW)
    (tmp_path / "a.png").write_bytes(picture(40, 20))
    assert read(tmp_path / "a.txt").xyxy.tolist() == [[10, 5, 30, 15]]


def test_missing_and_damaged_files(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        read(tmp_path / "missing")
    with pytest.raises(InputError, match="no annotation files"):
        read(tmp_path)
    with pytest.raises(InputError, match="as a ZIP"):
        read_files({"a.zip": zipped(DATA_SET)[:100]})


def test_boxes_on_one_image():
    assert len(read_files({"a.txt": ROW * 20_000})) == 20_000
    with pytest.raises(InputError, match="limit of 20,000 boxes on one image"):
        read_files({"a.txt": ROW * 20_001})


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        (b"", ROW, b""),
        (b"", ROW + b"\n\n", b""),
        (b"x1,y1,x2,y2\n", b"1,2,3,4\n", b""),
        (b"[", b'{"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4]},', b"]"),
    ],
)
def test_boxes_in_all(monkeypatch, start, row, end):
    monkeypatch.setattr(limits, "MOST_BOXES", 50)
    assert len(read_files({"a": start + (row * 50).rstrip(b",") + end})) == 50
    with pytest.raises(InputError, match="limit of 50 boxes in all"):
        read_files({"a": start + (row * 51).rstrip(b",") + end})


def test_the_size_of_an_upload():
    # Untouched zeros take no memory.
    assert len(split_files({"a.png": bytes(512 * 2**20)}).photos) == 1
    with pytest.raises(InputError, match="limit of 512 MB"):
        split_files({"a.png": bytes(512 * 2**20 + 1)})


def test_expansion_is_refused_before_anything_is_expanded():
    def declaring(size):
        data = bytearray(zipped({"a.txt": ROW, "b.bin": b"x"}))
        at = data.rindex(b"PK\1\2") + 24
        data[at : at + 4] = (size - len(ROW)).to_bytes(4, "little")
        return {"a.zip": bytes(data)}

    assert len(read_files(declaring(2 * 2**30))) == 1
    with pytest.raises(InputError, match="limit of 2 GB"):
        read_files(declaring(2 * 2**30 + 1))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
def test_a_name_that_is_not_utf8_can_be_shown_and_still_pairs(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / f"{name}.txt").write_text("0 0.5 0.5 0.2 0.2")
    records = [{"image": f"{name}.jpg", "label": label, "xyxy": [1, 2, 3, 4]} for label in ("🐈", r"c:\udc01")]
    listed = read_files({"p.json": json.dumps(records).encode()})
    assert [listed.images[0].name, read(tmp_path).images[0].name] == ["caf\ufffd.jpg", "caf\ufffd"]
    assert [category.name for category in listed.classes] == ["🐈", r"c:\udc01"]


def test_class_names_in_json_keep_their_emoji():
    assert parse_names("names.json", json.dumps(["🐈"]).encode()) == {0: "🐈"}
