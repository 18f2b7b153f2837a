"""Uploads, folders and ZIPs, sorted into annotation files and photographs."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import charset_normalizer
import msgspec

from iouviz.errors import InputError, quote
from iouviz.photos import SUFFIXES, Photo
from iouviz.readers import limits

Paths: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

ANNOTATION_SUFFIXES = ("json", "jsonl", "ndjson", "xml", "txt", "csv", "tsv", "yaml", "yml", "names", "labels")
# What data sets keep beside their labels.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|ImageSets/|\.[^./][^/]*(/|$)|(readme|licen[cs]e)\b[^/]*$)", re.IGNORECASE)
PHOTO_FOLDERS = {"labels": "images", "labelTxt": "images", "Annotations": "JPEGImages"}


class Upload(NamedTuple):
    files: dict[str, bytes]  # annotations and class names
    photos: list[Photo]


class StoredPhoto(Photo):
    """A photograph left on disk until it is needed, since a folder may hold gigabytes of them."""

    path: Path

    def __init__(self, name: str, path: Path) -> None:
        vars(self).update(name=name, path=path)

    @property
    def data(self) -> bytes:
        return self.path.read_bytes()


class _Embedded(msgspec.Struct, rename="camel"):
    image_data: bytes
    image_path: str | None = None


def suffix(name: str) -> str:
    return name.rpartition(".")[2].lower()


def is_image_list(name: str, data: bytes) -> bool:
    """Such as the train.txt of a YOLO data set."""
    first = data[:500].partition(b"\n")[0].strip().decode(errors="replace")
    return bool(re.search(r"(^|/)(train|val|valid|trainval|test)[^/]*\.txt$", name)) and suffix(first) in SUFFIXES


def to_text(data: bytes) -> str:
    """Text in any encoding that editors and spreadsheets save."""
    # A one-character sample turns off judging by language, which takes short labels for gibberish: valid UTF-8 wins.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError("it is not text in a known encoding. Save it as UTF-8.")
    return str(match)


def whole_letters(text: str) -> str:
    """Join surrogate pairs, which YAML leaves apart, and replace the halves that stand for bytes in a file's name."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_files(files: Mapping[str, bytes]) -> Upload:
    """Sort uploaded files, opening ZIPs in memory. A photograph inside a LabelMe file comes out too."""
    for name, data in files.items():
        limits.check_upload(name, len(data))
    return _sort(files)


def gather(paths: Paths) -> Upload:
    """The same, for files, folders and ZIPs on disk."""
    files, photos = {}, []
    for name, path in _walk(paths, (*ANNOTATION_SUFFIXES, *SUFFIXES)):
        if suffix(name) in SUFFIXES:
            photos.append(StoredPhoto(name, path))
        else:
            files[name] = path.read_bytes()
    upload = _sort(files)
    return Upload(upload.files, [*photos, *upload.photos])


def load_photos(paths: Paths | list[Photo]) -> list[Photo]:
    """The photographs in files, folders and ZIPs on disk. Any that are loaded already pass through."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    photos = [photo for photo in given if isinstance(photo, Photo)]
    for name, path in _walk([path for path in given if not isinstance(path, Photo)], SUFFIXES):
        photos += [StoredPhoto(name, path)] if suffix(name) in SUFFIXES else gather(path).photos
    return photos


def photos_beside(path: str | os.PathLike[str]) -> list[Photo]:
    """The photographs for these labels: one of the same name beside a file, or the folder where data sets keep them."""
    path = Path(path).resolve()
    if twins := [
        twin
        for end in SUFFIXES
        for case in (end, end.upper())
        if (twin := path.parent / f"{path.stem}.{case}").is_file()
    ]:
        return load_photos(twins[0])
    folder = path if path.is_dir() else path.parent
    for labels in (folder, folder.parent):
        if labels.name in PHOTO_FOLDERS:
            pictures = labels.parent / PHOTO_FOLDERS[labels.name] / folder.relative_to(labels)
            if pictures.is_dir():
                return load_photos(pictures)
    return []


def as_paths(paths: Paths) -> list[Path]:
    try:
        return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    except TypeError:
        raise InputError(
            f"Expected the path of a file, a folder or a ZIP, or a list of them; got {quote(paths)}."
        ) from None


def _walk(paths: Paths, suffixes: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    """Each file named, and each with one of these suffixes in a folder named, as (short name, path)."""
    roots = as_paths(paths)
    for root in roots:
        if not root.exists():
            raise InputError(f"There is no file or folder {quote(root, 300)}. Check the path.")
        if not root.is_dir():
            yield whole_letters(root.name if len(roots) == 1 else root.as_posix()), root
            continue
        for folder, _, names in sorted(_folders(root)):
            place = Path(folder)
            inner = place.relative_to(root).as_posix()
            prefix = ("" if len(roots) == 1 else f"{root.as_posix()}/") + ("" if inner == "." else f"{inner}/")
            for name in sorted(names):
                if suffix(name) in suffixes and not _CLUTTER.search(f"{inner}/{name}"):
                    yield whole_letters(prefix + name), place / name


def _folders(root: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Follows links, since data sets often link to their images, but enters each folder once."""
    seen = set()
    for folder, inner, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            inner.clear()
            continue
        seen.add(real)
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        yield folder, inner, names


def _sort(files: Mapping[str, bytes]) -> Upload:
    upload = Upload({}, [])
    for name, data in _expand(files):
        if suffix(name) in SUFFIXES:
            upload.photos.append(Photo(name, data))
            continue
        upload.files[name] = data
        # LabelMe files are small, and searching a large file of another kind would slow every read.
        if data.find(b'"imageData"', 0, 2**22) >= 0:
            with suppress(msgspec.MsgspecError, ValueError, RecursionError):
                embedded = msgspec.json.decode(data, type=_Embedded)
                upload.photos.append(Photo(embedded.image_path or name, embedded.image_data))
    return upload


def _expand(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    expanded = 0
    for name, data in files.items():
        if suffix(name) in ("xlsx", "xls", "ods"):
            raise InputError(f"{quote(name)} is a spreadsheet. Save it as CSV.")
        if suffix(name) != "zip" and not data.startswith(b"PK\3\4"):
            folder, _, own = name.rpartition("/")
            foreign = folder and suffix(own) not in (*ANNOTATION_SUFFIXES, *SUFFIXES)
            if len(files) == 1 or not (foreign or _CLUTTER.search(own)):
                yield name, data
            continue
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                expanded += sum(member.file_size for member in archive.infolist())
                limits.check_expansion(name, expanded)
                yield from _members(archive, "" if len(files) == 1 else f"{name}/")
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
            raise InputError(f"{quote(name)} can't be opened as a ZIP ({error}). Pack it again.") from None


def _members(archive: zipfile.ZipFile, prefix: str) -> Iterator[tuple[str, bytes]]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name = member.filename.replace("\\", "/")
        if suffix(name) not in (*ANNOTATION_SUFFIXES, *SUFFIXES) or _CLUTTER.search(name):
            continue
        # Only Deflate can be stopped at the size it declared; the others expand a whole block first.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is not compressed with the usual Deflate method")
        with archive.open(member) as stream:
            yield prefix + name, stream.read(member.file_size + 1)
