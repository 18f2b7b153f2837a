"""A scene as a link's query, and as Python. People keep links, so what a parameter means never changes."""

from collections.abc import Mapping
from dataclasses import replace

from iouviz.errors import InputError, choose, quote
from iouviz.formats import find_format
from iouviz.parsing import parse_numbers, parse_size
from iouviz.photos import sample
from iouviz.scene import SIDES, Scene
from iouviz.variants import find_variant

_SWITCH = {"1": True, "0": False, "true": True, "false": False}
_DEFAULT = Scene()


def to_query(scene: Scene) -> dict[str, str]:
    """The boxes, format and variant, and whatever else is not at its default.

    >>> to_query(Scene(inclusive=True))
    {'a': '120,80,380,290', 'b': '200,150,520,330', 'format': 'xyxy', 'variant': 'iou', 'inclusive': '1'}
    """
    query: dict[str, str] = {side: _written(scene.numbers(side), ",") for side in SIDES}
    query |= {"format": scene.format.name, "variant": scene.variant.name}
    optional = {
        "size": (scene.format.normalised or scene.size != _DEFAULT.size) and _written(list(scene.size), "x"),
        "inclusive": scene.inclusive and "1",
        "threshold": scene.threshold != _DEFAULT.threshold and _written([scene.threshold], ""),
        "map": scene.value_map and "1",
        "photo": scene.photo,
    }
    return query | {name: text for name, text in optional.items() if text}


def from_query(query: Mapping[str, str]) -> Scene:
    """The scene that a link holds. Parameters that mean nothing here, such as a tracker's, are passed over."""
    given = {name.lower(): text for name, text in query.items()}
    photo = given.get("photo", "").strip().lower() or None
    size = sample(photo).size if photo else _DEFAULT.size
    scene = Scene(
        format=find_format(given.get("format", _DEFAULT.format.name)),
        variant=find_variant(given.get("variant", _DEFAULT.variant.name)),
        size=parse_size(given["size"]) if "size" in given else size,
        inclusive=choose(_SWITCH, given.get("inclusive", "0"), "value for inclusive"),
        value_map=choose(_SWITCH, given.get("map", "0"), "value for map"),
        photo=photo,
    )
    if "threshold" in given:
        numbers = parse_numbers(given["threshold"])
        if len(numbers) != 1 or not 0 <= numbers[0] <= 1:
            raise InputError(f"The threshold is {quote(given['threshold'])}; it must be one number from 0 to 1.")
        scene = replace(scene, threshold=numbers[0])
    for side in SIDES:
        if side in given:
            scene = scene.with_numbers(side, parse_numbers(given[side]))
    return scene


def to_python(scene: Scene) -> str:
    """A short program that prints the scene's values."""
    options = f', format="{scene.format.name}"' * (scene.format.name != "xyxy")
    options += f", size=({_written(list(scene.size), ', ')})" * scene.format.normalised
    options += ", inclusive=True" * scene.counts_pixels
    lines = ["import iouviz", "", *(f"{side} = [{_written(scene.numbers(side), ', ')}]" for side in SIDES)]
    for name in dict.fromkeys(("iou", "giou", "diou", scene.variant.name)):
        named = name in ("iou", "giou", "diou", "ciou")
        call = f"{name}(a, b{options})" if named else f'pairwise([a], [b], "{name}"{options})[0, 0]'
        lines.append(f"print(iouviz.{call})  # {find_variant(name).of(scene.overlap):z.6f}")
    return "\n".join(lines)


def _written(numbers: list[float], separator: str) -> str:
    return separator.join(repr(float(number)).removesuffix(".0") for number in numbers)
