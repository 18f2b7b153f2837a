import json

import pytest

from iouviz.cli import main


@pytest.mark.parametrize(
    ("arguments", "iou"),
    [
        (["50,50,150,150", "100,100,200,200"], 1 / 7),
        (["-5,-5,5,5", "-.0,-5,5,5"], 1 / 2),
        (["--format", "cxcywh", "[100 100 100 100]", "120, 120, 100, 100"], 8 / 17),
        (["50,50,300,300", "80,80,320,320", "--inclusive"], 3757 / 5557),
        (["0,0,320,480", "3 0.5 0.5 1 1", "--size", "640x480"], 1 / 2),
    ],
)
def test_json(arguments, iou, capsys):
    assert main(["compare", *arguments, "--json"]) == 0
    values = json.loads(capsys.readouterr().out)
    assert values["iou"] == pytest.approx(iou)
    assert values["ciou"] <= values["diou"] <= values["iou"] >= values["giou"]


def test_normalised_boxes_without_a_size_give_only_what_needs_none(capsys):
    assert main(["compare", ".5,.5,1,1", ".25,.5,.5,1", "--format", "yolo", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["giou"], json.loads(out)["diou"]) == (0.5, None)
    assert "--size" in err


def test_table_and_figure(tmp_path, capsys):
    assert main(["compare", "50,50,150,150", "200,200,300,300", "-o", str(tmp_path / "pair.png")]) == 0
    assert capsys.readouterr().out.split()[:6] == ["IoU", "0.000000", "GIoU", "-0.680000", "DIoU", "-0.360000"]
    assert (tmp_path / "pair.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "10,40,20,20", "60,50,40,40"], "xywh"),
        (["compare", "0,0,1,1", "0,0,1,1", "-o", "figure.docx"], ".png"),
        (["compare", "0,0,1,1", "0,0,1,1", "--format", "yolo", "--inclusive"], "--size"),
        (["compaer"], "Choose one of: compare"),
    ],
)
def test_bad_input_exits_2(arguments, message, capsys):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert not out
    assert message in err
