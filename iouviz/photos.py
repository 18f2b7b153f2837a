"""Photographs, opened the way a viewer shows them."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from iouviz.errors import InputError, choose, quote
from iouviz.paths import ASSETS

MOST_PIXELS = 150_000_000
PREVIEW_SIDE = 2048
SUFFIXES = ("jpg", "jpeg", "png", "webp", "tif", "tiff", "bmp")
_KINDS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")

SAMPLES = {path.stem: path for path in sorted(ASSETS.iterdir()) if path.suffix[1:] in SUFFIXES}

# Pillow warns from 89 megapixels; the limit here is MOST_PIXELS.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass(frozen=True, eq=False)
class Photo:
    """An image file. Pixels are decoded only when they are asked for."""

    name: str
    data: bytes

    @cached_property
    def key(self) -> str:
        return blake2b(self.data, digest_size=12).hexdigest()

    @cached_property
    def size(self) -> tuple[int, int]:
        """Width and height as shown, after EXIF rotation."""
        with self._open() as image:
            # Pillow turns a TIFF as it opens it, and decodes a whole PNG to look for EXIF that isn't in its header.
            tagged = image.format != "TIFF" and "exif" in image.info
            sideways = tagged and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            return (image.height, image.width) if sideways else image.size

    @cached_property
    def preview(self) -> bytes:
        """A JPEG small enough to send to a browser."""
        buffer = io.BytesIO()
        self.pixels(PREVIEW_SIDE).save(buffer, "JPEG", quality=88)
        return buffer.getvalue()

    def pixels(self, longest_side: int | None = None) -> Image.Image:
        """The picture in 8-bit RGB, upright, and shrunk if it is larger than `longest_side`."""
        with self._open() as image:
            shrink = min(1.0, (longest_side or MOST_PIXELS) / max(image.size))
            # A JPEG decodes several times faster at a half, a quarter or an eighth of its size.
            image.draft(None, (max(1, int(image.width * shrink)), max(1, int(image.height * shrink))))
            picture = _to_rgb(ImageOps.exif_transpose(image))
        if longest_side:
            picture.thumbnail((longest_side, longest_side), Image.Resampling.BILINEAR)
        return picture

    @contextmanager
    def _open(self) -> Iterator[Image.Image]:
        too_large = f"{quote(self.name)} is above the limit of {MOST_PIXELS // 10**6} megapixels. Crop or shrink it."
        try:
            with Image.open(io.BytesIO(self.data), formats=_KINDS) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                yield image
        except Image.DecompressionBombError:
            raise InputError(too_large) from None
        except UnidentifiedImageError:
            raise InputError(f"{quote(self.name)} is not a JPEG, PNG, WebP, TIFF or BMP image.") from None
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"{quote(self.name)} is damaged ({error}). Save or download it again.") from None


def data_url(jpeg: bytes) -> str:
    """A picture to put inside a page. A media URL could be read by any visitor who had it."""
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Deep images rarely fill their range (12-bit sensors, floats), so the brightest pixel becomes white.
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
        levels -= min(levels.min(), 0)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


@cache
def sample(name: str) -> Photo:
    """One of the photographs that ship with the app."""
    path = choose(SAMPLES, name, "sample photograph")
    return Photo(path.name, path.read_bytes())
