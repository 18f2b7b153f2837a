import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from iouviz import InputError
from iouviz.photos import Photo


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return Photo(f"photo.{kind}", buffer.getvalue())


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("RGB", (200, 30, 30), "bmp", (200, 30, 30)),
        ("L", 90, "jpeg", (90, 90, 90)),
        ("RGBA", (0, 0, 0, 0), "png", (255, 255, 255)),
        ("RGBA", (0, 0, 0, 128), "webp", (127, 127, 127)),
        ("LA", (0, 0), "png", (255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), "jpeg", (255, 0, 0)),
        ("CMYK", (255, 0, 0, 0), "tiff", (0, 255, 255)),
        ("1", 1, "tiff", (255, 255, 255)),
    ],
)
def test_colours_look_right(mode, colour, kind, shown):
    preview = Image.open(io.BytesIO(saved(Image.new(mode, (8, 8), colour), kind).preview))
    assert preview.getpixel((4, 4)) == pytest.approx(shown, abs=4)


@pytest.mark.parametrize(("dtype", "white", "kind"), [("u2", 65535, "png"), ("u2", 4095, "tiff"), ("f4", 1, "tiff")])
def test_deep_grey_is_not_clipped(dtype, white, kind):
    levels = np.array([[0, white / 5, white]]).astype(dtype)
    assert np.asarray(saved(Image.fromarray(levels), kind).pixels())[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff"])
def test_exif_rotation(kind):
    stored = Image.new("RGB", (400, 300))
    stored.paste("white", (10, 20, 110, 70))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo = saved(stored, kind, exif=exif)
    assert photo.size == photo.pixels().size == (300, 400)
    assert photo.pixels().convert("L").point(lambda level: level > 128).getbbox() == (230, 10, 280, 110)


def test_a_large_photograph_keeps_its_size_and_gets_a_small_preview():
    photo = saved(Image.new("L", (6000, 3000)), "jpeg")
    assert (photo.size, Image.open(io.BytesIO(photo.preview)).size) == ((6000, 3000), (2048, 1024))


def test_the_megapixel_limit():
    assert saved(Image.new("1", (15_000, 10_000)), "png").size == (15_000, 10_000)
    for height in (10_001, 15_000):
        with pytest.raises(InputError, match="150 megapixels"):
            saved(Image.new("1", (15_000, height)), "png").pixels()


def test_other_files_are_refused():
    with pytest.raises(InputError, match="is not a JPEG"):
        Photo("notes.png", b"not a picture").pixels()
    with pytest.raises(InputError, match="damaged"):
        Photo("cut.png", saved(Image.effect_noise((64, 64), 50), "png").data[:500]).pixels()
