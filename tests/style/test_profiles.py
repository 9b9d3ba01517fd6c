"""Images as cameras and editors save them. The profiles are built here from the standards' own numbers."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from glyphfx import Canvas, Mask, Picture, Text, Texture
from glyphfx.style.image import image

# Each primary's XYZ under D50, as columns.
SRGB = np.array([[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]])
ADOBE = np.array([[0.60974, 0.20528, 0.14919], [0.31111, 0.62567, 0.06322], [0.01947, 0.06087, 0.74457]])
P3 = np.array([[0.51512, 0.29198, 0.15710], [0.24120, 0.69225, 0.06657], [-0.00105, 0.04189, 0.78407]])
D50, COLOR = (0.9642, 1, 0.8249), (180, 90, 60)


def fixed(numbers):
    return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))


def profile(space, tags, kind=b"mntr", connection=b"XYZ "):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    table, body, start = len(tags).to_bytes(4), b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">2I", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI", start + len(body), 0x02100000) + kind + space + connection + bytes(12)
    return ((header + b"acsp").ljust(68, b"\0") + fixed(D50)).ljust(128, b"\0") + table + body


def curve(gamma):
    return b"curv" + struct.pack(">4xIH", 1, round(gamma * 256))


def rgb_profile(primaries):
    columns = {
        bytes([c]) + b"XYZ": b"XYZ \0\0\0\0" + fixed(xyz) for c, xyz in zip(b"rgb", primaries.T, strict=True)
    }
    return profile(b"RGB ", columns | {bytes([c]) + b"TRC": curve(2.2) for c in b"rgb"})


def encoded(light):
    return 255 * (1.055 * light ** (1 / 2.4) - 0.055)


def in_srgb(primaries):
    return encoded(np.linalg.solve(SRGB, primaries @ (np.array(COLOR) / 255) ** 2.2))


@pytest.mark.parametrize("primaries", [ADOBE, P3])
@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.jpg", "RGB"), ("a.png", "RGBA"), ("a.png", "P"), ("a.tif", "RGB"), ("a.webp", "RGB")],
)
def test_a_wide_gamut_is_converted(tmp_path, primaries, name, mode):
    picture = Image.new("RGBA", (8, 8), (*COLOR, 99 if mode == "RGBA" else 255))
    picture = picture.quantize() if mode == "P" else picture.convert(mode)
    picture.save(tmp_path / name, icc_profile=rgb_profile(primaries), lossless=True)
    with Image.open(tmp_path / name) as opened:
        for source in (tmp_path / name, opened):
            assert image(source).pixels[0, 0] == pytest.approx(
                [*in_srgb(primaries), 99 if mode == "RGBA" else 255], abs=2
            )


def test_backgrounds_textures_sprites_and_pictures_are_converted(tmp_path):
    Image.new("RGB", (40, 40), COLOR).save(path := tmp_path / "a.png", icc_profile=rgb_profile(ADOBE))
    Text("").save(tmp_path / "b.png", background=path)
    for pixels in (
        np.asarray(Image.open(tmp_path / "b.png")),
        Text("I", size=90, weight=900, fill=Texture(path), layers=[]).render(),
        Text("<sprite name=a>", sprites={"a": path}, layers=[]).render(),
        Picture(path).render(),
    ):
        assert np.median(pixels[pixels[..., 3] == 255][:, :3], axis=0) == pytest.approx(
            in_srgb(ADOBE), abs=1.5
        )


def test_cmyk_is_converted_by_its_profile(tmp_path):
    """A press whose every ink is grey: paper has a lightness of 100, and any full ink of 50.

    All four together are black, or newer LittleCMS would stretch the darkest grey to black.
    """
    ramps, corners = bytes(range(256)), b"\xff\x80\x80" + b"\x80\x80\x80" * 14 + b"\0\x80\x80"
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(np.eye(3).ravel()) + ramps * 4 + corners + ramps * 3
    press = profile(b"CMYK", {b"A2B0": table}, b"prtr", b"Lab ")
    Image.new("CMYK", (8, 8), (255, 0, 0, 0)).save(tmp_path / "a.jpg", icc_profile=press)
    assert image(tmp_path / "a.jpg").pixels[0, 0] == pytest.approx([119, 119, 119, 255], abs=2)


@pytest.mark.parametrize(
    "tag",
    [
        ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        b"junk",
        profile(b"GRAY", {b"kTRC": curve(1)}),
    ],
    ids=["sRGB", "damaged", "grey"],
)
def test_a_profile_that_is_srgb_or_useless_changes_nothing(tmp_path, tag):
    noise = np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8)
    Image.fromarray(noise).save(tmp_path / "a.png", icc_profile=tag)
    assert np.array_equal(image(tmp_path / "a.png").pixels, noise)


def test_linear_grey_is_converted_as_a_picture_and_not_as_a_mask(tmp_path):
    Image.new("L", (8, 8), 64).save(
        path := tmp_path / "a.png", icc_profile=profile(b"GRAY", {b"kTRC": curve(1)})
    )
    assert image(path).pixels[0, 0, 0] == pytest.approx(encoded(64 / 255), abs=1)
    with Canvas(pixels := np.zeros((8, 8, 4), np.uint8)) as canvas, canvas.clip(Mask(path)):
        canvas.draw(Picture(np.full((8, 8, 3), 255, np.uint8)), (0, 0))
    assert pixels[4, 4, 3] == 64


@pytest.mark.parametrize(("gamma", "level"), [(1, 136), (1 / 2.2, 64), (0.45, 64)])
def test_a_pngs_gamma(tmp_path, gamma, level):
    (chunks := PngImagePlugin.PngInfo()).add(b"gAMA", round(gamma * 100_000).to_bytes(4))
    Image.new("RGBA", (1, 1), (64, 64, 64, 64)).save(tmp_path / "a.png", pnginfo=chunks)
    assert image(tmp_path / "a.png").pixels[0, 0].tolist() == [level, level, level, 64]


@pytest.mark.parametrize(
    ("name", "white", "kind"),
    [("a.png", 65535, "u2"), ("a.pgm", 65535, "u2"), ("a.tif", 65535, "i4"), ("a.tif", 1, "f4")],
)
def test_deep_grey_is_scaled(tmp_path, name, white, kind):
    Image.fromarray((np.array([[0, 0.2, 1]]) * white).astype(kind)).save(tmp_path / name)
    assert image(tmp_path / name).pixels[0, :, 0].tolist() == [0, 51, 255]


def test_deep_grey_keeps_its_clear_level(tmp_path):
    Image.fromarray(np.array([[1000, 1001]], "u2")).save(tmp_path / "a.png", transparency=1000)
    assert image(tmp_path / "a.png").pixels[0, :, 3].tolist() == [0, 255]


def test_a_photo_is_upright_from_a_path_or_as_pillow_opens_it(tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (8, 2)).save(tmp_path / "a.jpg", exif=exif)
    with Image.open(tmp_path / "a.jpg") as opened:
        sources = tmp_path / "a.jpg", opened, opened.rotate(-90, expand=True)
        assert [image(source).pixels.shape for source in sources] == [(8, 2, 4)] * 3
