import json

import pytest
from PIL import ExifTags, Image

import iouviz
from iouviz.cli import main
from iouviz.doctor import diagnose
from iouviz.joining import join
from iouviz.paths import ASSETS
from iouviz.photos import Photo

SAMPLE = ["--truth", ASSETS / "truth.json", "--pred", ASSETS / "detr.csv"]


@pytest.fixture
def inspect(capsys):
    def run(*words):
        assert main(["inspect", *map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def scene(folder, size, truth, prediction, orientation=1, stated=None):
    """A photograph stored at `size`, with a COCO truth and a COCO result. Boxes are xywh."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.new("RGB", size).save(folder / "a.jpg", exif=exif)
    width, height = stated or size
    row = {"image_id": 1, "category_id": 1}
    coco = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": width, "height": height}],
        "categories": [{"id": 1, "name": "dog"}],
        "annotations": [{**row, "id": 1, "bbox": truth}],
    }
    (folder / "truth.json").write_text(json.dumps(coco))
    (folder / "pred.json").write_text(json.dumps([{**row, "bbox": prediction, "score": 0.9}] if prediction else []))
    return [folder / "a.jpg", "--truth", folder / "truth.json", "--pred", folder / "pred.json"]


def mended(folder):
    dataset = join(iouviz.read(folder / "truth.json"), iouviz.read(folder / "pred.json"))
    return diagnose(dataset, Photo("a.jpg", (folder / "a.jpg").read_bytes()))[0].mend.apply(dataset)


@pytest.mark.parametrize(
    ("size", "truth", "prediction", "iou", "kind"),
    [
        ((640, 480), [100, 100, 50, 50], [100, 100, 150, 150], 1 / 9, "format"),
        ((1280, 960), [300, 200, 200, 200], [150, 180, 100, 100], 0, "letterbox"),
    ],
)
def test_one_pair_is_enough_for_a_finding(inspect, tmp_path, size, truth, prediction, iou, kind):
    result = inspect(*scene(tmp_path, size, truth, prediction))
    assert result["predictions"][0]["iou"] == pytest.approx(iou)
    assert [(list(finding), finding["kind"]) for finding in result["findings"]] == [(["kind", "message"], kind)]
    dataset = mended(tmp_path)
    assert iouviz.iou(dataset.truth.xyxy[0], dataset.predictions.xyxy[0]) == 1


def test_a_truncated_object_is_not_taken_for_a_wrong_format(inspect, tmp_path):
    result = inspect(*scene(tmp_path, (100, 100), [50, 0, 50, 100], [50, 0, 100, 100]))
    assert (result["predictions"][0]["verdict"], result["predictions"][0]["iou"]) == ("hit", 0.5)
    assert [finding["kind"] for finding in result["findings"]] == ["outside"]


STORED, SHOWN = [10, 20, 100, 50], [230, 10, 50, 100]


@pytest.mark.parametrize(
    ("truth", "prediction", "stated"),
    [
        (SHOWN, STORED, (300, 400)),
        (STORED, SHOWN, (300, 400)),
        (STORED, SHOWN, (400, 300)),
        (STORED, STORED, (400, 300)),
        (STORED, None, (400, 300)),
    ],
)
def test_boxes_made_on_the_stored_pixels_of_a_turned_photograph(inspect, tmp_path, truth, prediction, stated):
    result = inspect(*scene(tmp_path, (400, 300), truth, prediction, 6, stated), "-o", tmp_path / "out.png")
    assert [finding["kind"] for finding in result["findings"]] == ["flip"]
    assert Image.open(tmp_path / "out.png").size == (300, 400)
    dataset = mended(tmp_path)
    assert dataset.truth.xyxy.tolist() == [[230, 10, 280, 110]]
    assert dataset.predictions.xyxy.tolist() == [[230, 10, 280, 110]] * bool(prediction)


def test_a_photograph_of_another_size_than_the_file_says(inspect, tmp_path):
    result = inspect(*scene(tmp_path, (400, 300), STORED, STORED, stated=(800, 600)))
    assert [finding["kind"] for finding in result["findings"]] == ["scale"]
    assert mended(tmp_path).truth.xyxy.tolist() == [[5, 10, 55, 35]]


def test_a_label_studio_rectangle_turns_about_its_corner(inspect, tmp_path):
    value = {"x": 50, "y": 50, "width": 20, "height": 5, "rotation": 90, "rectanglelabels": ["dog"]}
    region = {"type": "rectanglelabels", "original_width": 200, "original_height": 200, "value": value}
    (tmp_path / "t.json").write_text(json.dumps([{"data": {"image": "a.jpg"}, "annotations": [{"result": [region]}]}]))
    [truth] = inspect(tmp_path / "a.jpg", "--truth", tmp_path / "t.json")["truths"]
    assert iouviz.convert(truth["xyxy"], "xyxy", "cxcywh") == pytest.approx([95, 120, 10, 40])


def test_a_near_miss_shows_enough_digits(inspect, tmp_path):
    result = inspect(*scene(tmp_path, (200, 200), [0, 0, 100, 100], [0, 0, 49.96, 100]))
    [prediction], [truth] = result["predictions"], result["truths"]
    assert (prediction["verdict"], truth["verdict"], result["findings"]) == ("localisation", "missed", [])
    assert "0.4996" in prediction["reason"] and "0.4996" in truth["reason"]


def test_picks_one_image_out_of_whole_files_in_file_order(inspect):
    result = inspect(ASSETS / "coffee.png", *SAMPLE)
    assert list(result) == ["predictions", "truths", "findings"]
    assert [row["verdict"] for row in result["predictions"]] == ["localisation", "hit", "hit", "hit"]
    strict = inspect(ASSETS / "coffee.png", *SAMPLE, "--iou", 0.95, "--score", 0.5)
    assert [row["verdict"] for row in strict["predictions"]][:3] == ["ignored", "hit", "localisation"]


@pytest.mark.parametrize("name", ["coffee", "chelsea", "astronaut", "camera"])
def test_the_samples_are_healthy_with_either_side_or_both(inspect, name):
    both, truth, predicted = (inspect(ASSETS / f"{name}.png", *words) for words in (SAMPLE, SAMPLE[:2], SAMPLE[2:]))
    assert both["findings"] == truth["findings"] == predicted["findings"] == truth["predictions"] == []
    assert (len(truth["truths"]), len(predicted["predictions"])) == (len(both["truths"]), len(both["predictions"]))


def test_a_folder_of_yolo_labels_needs_only_this_photograph(inspect, tmp_path):
    (tmp_path / "labels").mkdir()
    for stem in "ab":
        (tmp_path / "labels" / f"{stem}.txt").write_text("0 0.5 0.5 0.5 0.5\n")
    (tmp_path / "p.csv").write_text("image,label,x1,y1,x2,y2,score\na.png,0,1,1,9,9,0.5\nb.png,0,50,25,150,75,0.9\n")
    Image.new("RGB", (200, 100)).save(tmp_path / "b.png")
    result = inspect(tmp_path / "b.png", "--truth", tmp_path / "labels", "--pred", tmp_path / "p.csv")
    assert [row["iou"] for row in result["predictions"]] == [1]


def test_prints_sentences_and_the_mend(tmp_path, capsys):
    main(["inspect", *map(str, scene(tmp_path, (640, 480), [100, 100, 50, 50], [100, 100, 150, 150]))])
    text = capsys.readouterr().out
    assert "IoU 0.11 with dog 1, below 0.5" in text and "from 0.11 to 1.00" in text and "iouviz.convert(" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([ASSETS / "coffee.png"], "--truth"),
        ([ASSETS / "coins.png", *SAMPLE], "no image 'coins.png'"),
        (["nowhere.png", *SAMPLE], "no file or image"),
        ([ASSETS / "detr.csv", *SAMPLE], "not a JPEG"),
        ([ASSETS / "coffee.png", *SAMPLE, "--iou", 50], "at most 1"),
    ],
)
def test_bad_input_exits_2(capsys, words, message):
    assert main(["inspect", *map(str, words)]) == 2
    output = capsys.readouterr()
    assert message in output.err and not output.out


def test_never_writes_over_the_photograph(tmp_path):
    words = scene(tmp_path, (400, 300), STORED, STORED)
    before = words[0].read_bytes()
    assert main(["inspect", *map(str, words), "-o", str(words[0])]) == 2
    assert words[0].read_bytes() == before
