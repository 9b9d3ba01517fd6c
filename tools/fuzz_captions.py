"""Fuzz the subtitle readers, paging and drawing: `python tools/fuzz_captions.py [SECONDS] [FIRST_SEED]`.

Only glyphfx's own errors may escape, no letter may be lost between a cue and its pages, and time must grow
no faster than the file. It prints the shortest input it saw for each kind of failure, and then exits with 1.
"""

import sys
import time
from random import Random

import numpy as np
from fuzzing import ROOT, damaged, fuzz

from glyphfx import Canvas, GlyphfxError, Style
from glyphfx.captions.paging import paginate
from glyphfx.captions.reading import parse_subtitles
from glyphfx.video.captioning import caption_style, plan

SAMPLES = [path.read_text("utf-8") for path in sorted((ROOT / "tests/captions/samples").iterdir())]
STYLES = [
    caption_style(Style.load(name))
    for name in ("caption", "caption-box", "caption-glow", "caption-clean", "dialogue", "label")
]
DAMAGE = [
    *"<>{}[]\\/\"',.:-=&; \n\t19",
    *("", "-->", "9" * 30, "1e999", "NaN", "null", "٣", "²", "\\ud800", "\u200b", "\u0301", "\u2028", "\xad"),
    *("\u202e", "東京", "שלום", "น้ำ", "ß", "👨‍👩‍👧", "\ufffc"),
    *("\n\n", "NOTE ", "&#0;", "&#xd800;", "\\N", "\\h"),
    *("<i>", "</font>", "<font color=", "<c.", "<rt>", "<00:00:01.500>"),
    *("{\\k99}", "{\\an5}", "{\\c&H", "{\\t("),
    *("<wave>", "{pop}", "{#fade}", "<page>", "<br>", "<size=3>", "<noparse>", "<waitfor=9>", "<space=-9em>"),
    *("<?glyphfx.time=x>", "<?glyphfx.time=inf>", "<style=label>", "<mark>", "<pos=50%>", "::cue(.a){"),
]


def make(random):
    return damaged(random.choice(SAMPLES), random, DAMAGE, times=[1, 1, 2, 5, 12])


def attempt(text, random):
    style = random.choice(STYLES)
    try:
        cues = parse_subtitles(text, markup=random.random() < 0.4)
        for cue in cues:
            pages = paginate(cue, style, style.captions, 800)
            shown = "".join(word.text for page in pages for word in page.words)
            assert not pages or letters(shown) == letters(pages[0].document.text), "letters were lost"
            assert all(page.start < page.end for page in pages), "a page is never shown"
        overlays = plan(cues, style, (180, 320))
        for overlay in random.sample(overlays, min(len(overlays), 2)):
            with Canvas(np.zeros((320, 180, 4), np.uint8)) as canvas:
                (placed := overlay.make()).draw(canvas, random.random() * (overlay.end - overlay.start))
            placed.edges(1)
    except GlyphfxError as error:
        assert str(error)


def letters(text):
    return [char for char in text if char.isalnum()]


def slow_inputs():
    """Each piece of damage, many times over, in a cue's text and at the start of a file."""
    frames = (
        "{}",
        "1\n00:00:01,000 --> 00:00:09,000\n{}",
        "WEBVTT\n{}\n\n00:01.000 --> 00:09.000\na",
        "[Events]\nDialogue: 0,0:00:01.00,0:00:09.00,,,0,0,0,,{}",
        '{{"segments": [{{"text": "{}", "words": [{{"word": "a", "start": 0, "end": 1}}]}}]}}',
    )
    for frame in frames:
        for piece in [*filter(None, DAMAGE), "a ", "a", ". "]:
            seconds = []
            for repeats in (500, 4000):
                start = time.process_time()
                attempt(frame.format(piece * repeats), Random(0))
                seconds.append(time.process_time() - start)
            if seconds[1] > max(0.3, 20 * seconds[0]):
                yield f"{piece!r} in {frame!r}: {seconds[0]:.2f} s, and {seconds[1]:.2f} s at 8 times"


if __name__ == "__main__":
    sys.exit(bool(fuzz(make, attempt, *map(int, sys.argv[1:]))) or "\n".join(slow_inputs()) or 0)
