"""Which inputs are read, and which are refused."""

import socket

import av
import numpy as np
import pytest
from video.footage import LOSSLESS, frames, ink, make, shown

from glyphfx import LimitError, MediaError, video


def title(source, folder):
    video.overlay(source, [video.Cue("Hi")], folder / "out.mp4")
    return folder / "out.mp4"


def noise(number):
    return np.random.default_rng(number).integers(0, 150, (96, 160, 3))


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mkv", "libx264", "yuv444p"),
        ("a.webm", "libvpx", "yuv420p"),
        ("a.mov", "mjpeg", "yuvj422p"),
        ("a.mkv", "ffv1", "gray"),
        ("a.flv", "libx264", "yuv420p"),
        ("a.gif", "gif", "rgb8"),
        ("a.nut", "rawvideo", "yuv420p"),
    ],
)
def test_other_containers_and_pixel_formats(tmp_path, name, codec, pixels):
    source = make(tmp_path / name, codec=codec, pixels=pixels, picture=(109, 109, 85))
    pictures = shown(title(source, tmp_path))
    assert len(pictures) == 10 and all(ink(picture).any() for picture in pictures)
    assert np.abs(pictures[0][0, 0] - shown(source)[0][0, 0]).max() <= 3


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {}), ("a.flv", {})],
)
@pytest.mark.parametrize("kept", [0.001, 0.6])
def test_a_truncated_video_is_an_error(tmp_path, name, options, kept):
    source = make(tmp_path / name, stamps=range(0, 3000, 100), picture=noise, options=options)
    source.write_bytes(source.read_bytes()[: int(source.stat().st_size * kept)])
    with pytest.raises(MediaError, match="truncated"):
        title(source, tmp_path)
    assert list(tmp_path.iterdir()) == [source]


def test_joined_recordings_run_on(tmp_path):
    part = make(tmp_path / "a.ts", sound="aac").read_bytes()
    (tmp_path / "a.ts").write_bytes(part * 2)
    times = [frame.time for frame in frames(title(tmp_path / "a.ts", tmp_path))]
    assert np.diff(times) == pytest.approx([0.1] * 19, abs=0.06)


def test_an_avi_with_reordered_frames_keeps_an_even_pace(tmp_path):
    with av.open(str(tmp_path / "a.avi"), "w") as container:
        stream = container.add_stream("libx264", 10, {"bf": "2", "b_strategy": "0"}, width=160, height=96)
        for number in range(12):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(noise(number).astype(np.uint8))))
        container.mux(stream.encode())
    times = [frame.time for frame in frames(title(tmp_path / "a.avi", tmp_path))]
    assert np.diff(times) == pytest.approx([0.1] * 11)


def test_a_wild_timestamp_is_refused(tmp_path):
    with pytest.raises(LimitError, match="between two frames"):
        title(make(tmp_path / "a.mkv", stamps=[0, 10**11]), tmp_path)


def test_a_name_is_never_a_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make(tmp_path / "a.mp4")
    with pytest.raises(MediaError, match="cannot read"):
        title("concat:a.mp4", tmp_path)
    (tmp_path / "a.mp4").rename("100% #1 é%d.mp4")
    assert len(frames(title("100% #1 é%d.mp4", tmp_path))) == 10


def test_urls_and_playlists_fetch_nothing(tmp_path):
    make(tmp_path / "part.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/part.ts"
        with pytest.raises(MediaError, match="only local files"):
            title(url, tmp_path)
        for part in (url, "part.ts"):
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n"
            for name, text in (
                ("a.m3u8", hls),
                ("a.mp4", hls),
                ("b.mp4", f"ffconcat version 1.0\nfile {part}\n"),
            ):
                (tmp_path / name).write_text(text)
                with pytest.raises(MediaError, match="not a video"):
                    title(tmp_path / name, tmp_path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_folder_or_a_missing_file(tmp_path):
    with pytest.raises(MediaError, match="a folder"):
        title(tmp_path, tmp_path)
    with pytest.raises(MediaError, match=r"cannot read .*gone\.mp4"):
        title(tmp_path / "gone.mp4", tmp_path)


@pytest.mark.parametrize("name", ["in.mp4", "in.ts"])
def test_interlaced_video_is_not_combed(tmp_path, name):
    def fields(number):
        """A bar that moves between the two fields of each frame."""
        picture = np.zeros((96, 160, 3), np.uint8)
        for field in (0, 1):
            picture[field::2, 14 * number + 7 * field :][:, :7] = 255
        return picture

    def interlace(stream):
        stream.codec_context.options = {"qp": "5", "x264-params": "tff=1"}

    source = make(tmp_path / name, picture=fields, prepare=interlace, tags={"colorspace": 1})
    assert frames(source)[0].interlaced_frame
    video.overlay(source, [], out := tmp_path / "out.mp4", encoder=LOSSLESS)
    assert [frame.time for frame in frames(out)] == pytest.approx(np.arange(10) / 10)
    combing = [np.abs(np.diff(shown(path), axis=1)).mean() for path in (source, out)]
    assert combing[1] < combing[0] / 10 and frames(out)[0].colorspace == 1


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "tags"),
    [
        ("in.mov", "png", "rgba", {}),
        ("in.mkv", "ffv1", "yuva444p", {"colorspace": 1}),
        ("in.mkv", "ffv1", "yuva444p", {}),
    ],
)
def test_alpha_that_the_output_cannot_hold_is_laid_on_black(tmp_path, name, codec, pixels, tags):
    picture = np.full((96, 160, 4), (240, 40, 0, 255))
    picture[:, :100, 3], picture[:, :50, 3] = 128, 0
    source = make(tmp_path / name, picture=picture, codec=codec, pixels=pixels, tags=tags)
    video.overlay(source, [], tmp_path / "out.mp4", encoder=LOSSLESS)
    row = shown(tmp_path / "out.mp4")[0][40, [20, 75, 130]]
    assert np.abs(row - [(0, 0, 0), (120, 20, 0), (240, 40, 0)]).max() <= 4
