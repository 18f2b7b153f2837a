import argparse
import io
import json

import pytest

from iouviz.cli import main
from iouviz.cli.options import add_reading_options, load_dataset, printable
from iouviz.errors import InputError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yolo.txt").write_text("1 0.5 0.5 0.5 0.5\noops\n")
    (tmp_path / "a.txt").write_text("dog 0.9 10 20 30 40\n")
    (tmp_path / "mine.txt").write_text("cat\ndog\n")
    (tmp_path / "coco.json").write_text('[{"image_id": "a", "category_id": 1, "bbox": [10, 20, 30, 40]}]')


def load(truth, predictions, *words):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    return load_dataset(truth, predictions, parser.parse_args(words))


def test_json_goes_to_standard_output_and_the_rest_to_standard_error(capsys):
    assert main(["boxes", "yolo.txt", "--json", "--size", "40x20", "--names", "mine.txt"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == [{"image": "yolo", "label": "dog", "xyxy": [10, 5, 30, 15], "score": None}]
    assert "1 box" in err
    assert "yolo.txt, line 2" in err


def test_an_ambiguous_file_names_the_option(capsys):
    assert main(["boxes", "a.txt"]) == 2
    assert "--format xywh" in capsys.readouterr().err
    assert main(["boxes", "a.txt", "--format", "xywh"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["a", "dog", "10", "20", "40", "60", "0.9"]
    with pytest.raises(InputError, match="--pred-format xywh"):
        load("coco.json", "a.txt")


def test_format_goes_to_the_side_that_needs_it():
    dataset = load("coco.json", "a.txt", "--format", "xyxy", "--truth-names", "mine.txt")
    assert (dataset.truth.xyxy.tolist(), dataset.predictions.xyxy.tolist()) == ([[10, 20, 40, 60]], [[10, 20, 30, 40]])
    assert dataset.truth.label.tolist() == dataset.predictions.label.tolist()
    assert load("coco.json", "coco.json", "--truth-format", "xyxy").truth.xyxy.tolist() == [[10, 20, 30, 40]]


def test_text_is_escaped_for_the_terminal(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert printable("café\x1b[2J") == r"caf\xe9\x1b[2J"
