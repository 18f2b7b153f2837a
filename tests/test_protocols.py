import pytest

from iouviz import InputError
from iouviz.protocols import PROTOCOLS, describe, protocol_of


def test_settings_replace_only_what_is_named():
    assert protocol_of(" COCO ", iou=0.6, limit=300) == PROTOCOLS["coco"]._replace(thresholds=(0.6,), limit=300)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"protocol": "voc"}, "coco, voc07, voc12, ultralytics"),
        *(({"protocol": "coco", "iou": bad}, "above 0 and at most 1") for bad in (0, 50, float("nan"), "0.5")),
        *(({"protocol": "coco", "limit": bad}, "1 or more") for bad in (0, 1.5)),
    ],
)
def test_bad_settings_say_what_is_allowed(settings, message):
    with pytest.raises(InputError, match=message):
        protocol_of(**settings)


def test_rules_in_words():
    assert describe(PROTOCOLS["coco"])["thresholds"] == "IoU at or above 0.5 to 0.95, the mean of 10"
    assert describe(PROTOCOLS["voc07"])["widths"] == "x2 − x1 + 1"
