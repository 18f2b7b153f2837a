"""XML: Pascal VOC, and CVAT's images and tracks."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from iouviz.detections import ImageInfo
from iouviz.errors import InputError
from iouviz.readers.cells import to_flag, to_size
from iouviz.readers.drafts import Sheet, Unrecognised, attributes_of

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_CVAT_CORNERS = ("xtl", "ytl", "xbr", "ybr")
_CVAT_OWN = {*_CVAT_CORNERS, "label", "points", "rotation", "frame", "outside", "keyframe", "z_order"}


class _Node(Element):
    line = 0


def parse(text: str) -> _Node:
    """The tree, with tags in lower case and each element's line."""

    def make(tag: Any, attributes: dict[str, str]) -> _Node:
        node = _Node(tag.rpartition("}")[2].lower(), attributes)
        node.line = parser.parser.CurrentLineNumber + blank_lines
        return node

    body = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(body))
    parser: Any = DefusedXMLParser(target=TreeBuilder(element_factory=make))
    try:
        parser.feed(body)
        root: _Node = parser.close()
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are not read. Remove its DOCTYPE.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not well-formed XML ({error}). Mend it or export it again.") from None
    return root


def read_xml(file: str, text: str, sheets: dict[str, Sheet]) -> None:
    root = parse(text)
    if root.tag == "annotation" or root.find("object/bndbox") is not None:
        sheet = sheets.setdefault("VOC", Sheet("Pascal VOC"))
        sheet.open(file)
        _read_voc(sheet, root)
    elif root.tag == "annotations":
        sheet = sheets.setdefault(file, Sheet("CVAT", fixed=True))
        sheet.open(file)
        _read_cvat(sheet, root)
    else:
        raise Unrecognised("it is XML, but neither Pascal VOC nor CVAT.")


def _leaves(node: Element) -> dict[str, Any]:
    return {child.tag: child.text for child in node if not len(child)}


def _read_voc(sheet: Sheet, root: Element) -> None:
    leaves = _leaves(root)
    name, size = leaves.pop("filename", None), to_size(root.findtext("size/width"), root.findtext("size/height"))
    others = {key: value for key, value in leaves.items() if key not in ("path", "folder")}
    image = sheet.add_own_image(name, size, attributes_of(others))
    # Only the root's own children: an object's <part> has a name and a box too.
    for node in root.findall("object"):
        sheet.attempt(_add_object, image, node, line=getattr(node, "line", None))


def _add_object(sheet: Sheet, image: int, node: Element) -> None:
    leaves = _leaves(node)
    leaves |= {item.findtext("name", ""): item.findtext("value") for item in node.findall("attributes/attribute")}
    box = node.find("bndbox")
    if box is None:
        raise InputError("the object has no <bndbox>")
    sheet.add(
        image,
        leaves.pop("name", None),
        [box.findtext(corner) for corner in _CORNERS],
        score=leaves.pop("score", None) or leaves.pop("confidence", None),
        difficult=leaves.pop("difficult", None),
        crowd=leaves.pop("iscrowd", None),
        angle=leaves.pop("rotation", None),
        attributes=attributes_of(leaves),
    )


def _cvat_attributes(node: Element) -> dict[str, Any]:
    return {item.get("name", ""): item.text for item in node.findall("attribute")}


def _read_cvat(sheet: Sheet, root: Element) -> None:
    for node in root.findall("image"):
        tags = {tag.get("label", ""): True for tag in node.findall("tag")} | {"subset": node.get("subset")}
        size = to_size(node.get("width"), node.get("height"))
        image = sheet.add_image(ImageInfo(node.get("name") or node.get("id", ""), None, size, attributes_of(tags)))
        for shape in node:
            if shape.tag != "tag":
                sheet.attempt(_add_shape, image, shape, {}, line=getattr(shape, "line", None))

    size = to_size(root.findtext("meta//original_size/width"), root.findtext("meta//original_size/height"))
    frames: dict[str, int] = {}
    for track in root.findall("track"):
        for shape in track:
            name = f"frame_{shape.get('frame', '0'):0>6}"
            if name not in frames:
                frames[name] = sheet.add_image(ImageInfo(name, None, size))
            if to_flag(shape.get("outside")):
                sheet.skipped["outside the frame"] += 1
            else:
                inherited = {"label": track.get("label"), "track": track.get("id")}
                sheet.attempt(_add_shape, frames[name], shape, inherited, line=getattr(shape, "line", None))


def _add_shape(sheet: Sheet, image: int, shape: Element, inherited: dict[str, Any]) -> None:
    given = inherited | shape.attrib
    attributes = {key: value for key, value in given.items() if key not in _CVAT_OWN} | _cvat_attributes(shape)
    extras = {name: attributes.pop(name, None) for name in ("score", "difficult")}
    extras["attributes"] = attributes_of(attributes)
    if shape.tag == "box":
        sheet.add(
            image, given.get("label"), [given[key] for key in _CVAT_CORNERS], angle=given.get("rotation"), **extras
        )
    elif shape.tag == "polygon":
        sheet.add_polygon(image, given.get("label"), given["points"].replace(";", ",").split(","), **extras)
    else:
        sheet.skipped[shape.tag] += 1
