import json
import sys

import pytest

from iouviz.cli import main
from tests.evaluation.sets import TWELVE, write_coco


@pytest.fixture
def files(tmp_path):
    """One dog, and a prediction with IoU 0.62."""
    where = {"image_id": 1, "category_id": 1}
    truth, results = [{**where, "bbox": [0, 0, 100, 100]}], [{**where, "bbox": [0, 0, 62, 100], "score": 0.9}]
    return [str(path) for path in write_coco(tmp_path, truth, results, name="dog\x1b[2J")]


def printed(capsys, *words):
    assert main(["eval", *words]) == 0
    return capsys.readouterr()


def test_json(capsys, files):
    answer = json.loads(printed(capsys, *files, "--json").out)
    assert (list(answer), list(answer["metrics"])) == (["metrics", "per_class", "findings"], TWELVE)
    assert [answer["metrics"][name] for name in ("AP", "AP50", "APs")] == [0.3, 1, None]
    assert list(answer["per_class"].values()) == [answer["metrics"]]


@pytest.mark.parametrize(("iou", "ap"), [("0.6", 1), ("0.7", 0)])
def test_protocol_and_threshold(capsys, files, iou, ap):
    assert json.loads(printed(capsys, *files, "--protocol", "voc12", "--iou", iou, "--json").out)["metrics"] == {
        "AP": ap
    }


def test_tables_are_plain_text(capsys, files):
    out, err = printed(capsys, *files)
    assert "0.300  1.000  0.000    –    –  0.300" in out
    assert "\x1b" not in out + err


def test_progress_on_a_terminal(capsys, files, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Matching 50%\r" in printed(capsys, *files).err


@pytest.mark.parametrize("name", ["report.html", "report.CSV", "report.json"])
def test_reports_say_how_the_files_were_read(capsys, files, tmp_path, name):
    printed(capsys, *files, "-o", str(tmp_path / name))
    assert "results.json: COCO results; top-left xywh" in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--iou", "50"], "at most 1"),
        (["--protocol", "pascal"], "voc07"),
        (["--limit", "0"], "1 or more"),
        (["-o", "report.pdf"], ".html, .csv, .json"),
        (["-o", "missing/report.csv"], "no folder"),
        (["-o", "results.json"], "would overwrite"),
    ],
)
def test_bad_options(capsys, files, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    assert main(["eval", *files, *words]) == 2
    out, err = capsys.readouterr()
    assert (out, message in err) == ("", True)


def test_normalised_boxes_need_a_size_only_for_counting_pixels(capsys, tmp_path):
    (tmp_path / "a.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    files = [str(tmp_path / "a.txt")] * 2
    assert json.loads(printed(capsys, *files, "--json").out)["metrics"]["APs"] is None
    assert main(["eval", *files, "--protocol", "voc12"]) == 2
    assert "--size" in capsys.readouterr().err
    assert (
        json.loads(printed(capsys, *files, "--protocol", "voc12", "--size", "640x480", "--json").out)["metrics"]["AP"]
        == 1
    )
