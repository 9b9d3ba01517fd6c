"""`Counter`, against texts that are laid out whole."""

import pickle
import random
import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from bitmap_fonts import SHEET, white
from pictures import drawn

from glyphfx import BitmapFont, Counter, LimitError, Outline, Plate, Shadow, Style, StyleError, Text

PLAIN = Style(size=24, layers=[Shadow((2, 2), 2), Outline(2)])
SIZE = 260, 90


def picture(thing, **options):
    return drawn(thing, SIZE, (10, 30), **options).astype(int)


def ink_columns(frame):
    return np.flatnonzero(frame[..., 3].any(axis=0))[[0, -1]].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_it_shows_what_a_text_with_tabular_figures_does(seed):
    rng = random.Random(seed)
    style = rng.choice([PLAIN, PLAIN.replace(layers=[Plate()]), PLAIN.replace(effects="<wave>")])
    format = rng.choice(["{:,}", "HP {:04}", "<b>{{{}}}", "e\N{COMBINING ACUTE ACCENT} {:.1f}%"])
    counter = Counter(style, format=format)
    for _ in range(5):
        counter.value = value = rng.randint(0, 10 ** rng.randint(1, 6))
        text = Text(format.format(value), style, dialect="plain", features={"tnum": 1})
        assert counter.plain == text.plain and counter.size == pytest.approx(text.size, abs=0.01)
        assert np.abs(picture(counter, t=0.2) - picture(text, t=0.2))[..., 3].mean() < 0.05


def test_digits_keep_their_cells_in_a_font_without_tabular_figures():
    counter, ends = Counter(PLAIN.replace(features={"tnum": 0}), format="{}|"), set()
    for counter.value in (111, 444, 171, 900):
        ends.add((counter.size, ink_columns(picture(counter))[1]))
    assert len(ends) == 1


def test_it_counts_through_whole_numbers_and_turns_from_where_it_is():
    counter, seen = Counter(PLAIN, 10, "{}", count=1), []
    counter.value = 1000
    for _ in range(30):
        seen.append(int(counter.plain))
        assert (picture(counter) == picture(Counter(PLAIN, seen[-1], "{}"))).all()
        counter.update(1 / 60)
    assert seen[0] == 10 and seen == sorted(set(seen)) and counter.value == 1000
    reached, counter.value = counter.plain, 0
    assert counter.plain == reached and counter.duration == pytest.approx(1.5)
    counter.update(1)
    assert counter.plain == "0"


def test_a_count_keeps_the_decimals_of_its_ends():
    counter = Counter(PLAIN, 0, "{}", count=1)
    counter.value = 19.99
    counter.update(0.3)
    assert counter.plain == "13.13"


def test_it_grows_from_its_anchor():
    counter = Counter(PLAIN, 0, "{}", count=1)
    counter.value = 100_000
    rights = {ink_columns(drawn(counter, SIZE, (250, 30), anchor="topright", t=t))[1] for t in (0, 1)}
    assert len(rights) == 1


@pytest.mark.parametrize("format", ["{}", "שלום {}"])
@pytest.mark.parametrize("spacing", [0, 5])
def test_only_the_digits_that_change_roll(format, spacing):
    style = PLAIN.replace(layers=(), letter_spacing=spacing)
    counter = Counter(style, 1809, format, roll=0.4)
    counter.update(5)
    counter.value = 1810
    old, new = (picture(Counter(style, value, format))[..., 3] for value in (1809, 1810))
    start, middle, late, end = (picture(counter, t=5 + t)[..., 3] for t in (0, 0.2, 0.399, 0.4))
    assert np.abs(start - old).max() <= 2 and np.abs(late - new).max() <= 2 and (end == new).all()
    changed = np.flatnonzero((old != new).any(axis=0))
    moving = np.flatnonzero((np.abs(middle - new) > 2).any(axis=0))
    assert changed[0] - 2 <= moving[0] and moving[-1] <= changed[-1] + 2
    assert middle.any(axis=1).sum() > new.any(axis=1).sum() + 8


@pytest.mark.parametrize(("old", "new"), [(999, 1250), (1000, 987), (5, -3)])
def test_a_roll_to_another_length_runs_from_the_old_number_to_the_new(old, new):
    def placed(counter, t):
        return drawn(counter, SIZE, (200, 30), anchor="topright", t=t)[..., 3].astype(int)

    counter = Counter(PLAIN, old, roll=0.4)
    counter.value = new
    for value, t in (old, 0), (new, 0.3999):
        assert np.abs(placed(counter, t) - placed(Counter(PLAIN, value), 0)).mean() < 0.05


def test_a_value_that_comes_during_a_roll_waits_for_it():
    counter = Counter(PLAIN, 1, roll=0.4)
    counter.value = 2
    counter.update(0.1)
    before = picture(counter)
    for counter.value in (3, 4):
        assert (picture(counter) == before).all()
    counter.update(0.35)
    assert counter.plain == "4" and counter.duration == pytest.approx(0.8)
    assert (picture(pickle.loads(pickle.dumps(counter))) == picture(counter)).all()
    assert (picture(counter, t=0.8) == picture(Counter(PLAIN, 4))).all()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"format": "{0.real}"}, StyleError, "one field"),
        ({"format": "Score"}, StyleError, "one field"),
        ({"format": "{:{}}"}, StyleError, "one field"),
        ({"format": "{"}, StyleError, "cannot be read"),
        ({"format": "{:q}"}, StyleError, "cannot take the format"),
        ({"format": "{:999999999}"}, LimitError, "limit"),
        ({"format": "{:d}", "value": 0.5}, StyleError, "cannot take the format"),
        ({"value": "12"}, StyleError, "Counter.value"),
        ({"value": float("nan")}, StyleError, "Counter.value"),
        ({"roll": 1, "count": 1}, StyleError, "rolls or counts"),
    ],
)
def test_a_fault_is_named(options, error, message):
    with pytest.raises(error, match=message):
        Counter(PLAIN, **options)


@pytest.mark.parametrize(
    ("format", "halfway"), [("{:.2f}", "0.88"), ("{{{:>5.0%}}}", "{  88%}"), ("{}", "1")]
)
def test_a_count_takes_the_steps_that_its_format_shows(format, halfway):
    counter = Counter(PLAIN, 0, format, count=1)
    counter.value = 1
    counter.update(0.5)
    assert counter.plain == halfway


@pytest.mark.parametrize(
    ("format", "shown"), [("{:.1f} s", "0.0 s"), ("{:+06.1%}", "+00.0%"), ("{:z.0f}", "0")]
)
def test_a_timer_that_runs_out_shows_no_negative_zero(format, shown):
    assert Counter(PLAIN, -1e-9, format).plain == shown


def test_keywords_change_its_style():
    counter = pickle.loads(pickle.dumps(Counter(PLAIN, 12, size=40)))
    assert (picture(counter) == picture(Counter(PLAIN.replace(size=40), 12))).all()


@pytest.mark.parametrize(
    "style",
    [
        Style(font=BitmapFont(white(np.tile(SHEET, 2)), "0123456789", (5, 9)), size=25, layers=[Outline(3)]),
        Style(size=21, pixel=True, letter_spacing=0.6, line_height=1.7),
        *(Style.load(name).replace(size=30) for name in ("gold", "block", "blockbuster")),
    ],
)
def test_a_roll_starts_and_ends_as_the_still_numbers_look(style):
    counter = Counter(style, 1907, "{}", roll=1)
    counter.value = 4982
    for t, value in (0, 1907), (0.9999, 4982):
        still = picture(Counter(style, value, "{}"))
        assert still.any() and np.abs(picture(counter, t=t) - still).mean() < 0.1


@pytest.mark.parametrize("options", [{"roll": 1}, {"effects": "<wave>"}])
def test_many_counters_of_one_style_lay_nothing_out_while_their_values_stay(monkeypatch, options):
    counters = [Counter(PLAIN, 10, **options) for _ in range(5)]
    for number, counter in enumerate(counters):
        counter.value = 21 + number
    before = [picture(counter, t=0.5) for counter in counters]
    monkeypatch.setattr("glyphfx.text.lay_out", None)
    assert np.array_equal([picture(counter, t=0.5) for counter in counters], before)


def test_a_decimal_is_written_exactly():
    assert Counter(PLAIN, Decimal("2.675"), "{:.2f}").plain == "2.68"  # the nearest float gives 2.67
    counter = Counter(PLAIN, 0, count=1)
    counter.value += Decimal("1200.00")
    counter.update(0.5)
    assert counter.plain == "1,050.00"
    counter.update(0.5)
    assert pickle.loads(pickle.dumps(counter)).plain == "1,200.00"
    for bad in "NaN", "Infinity", "1e400":
        with pytest.raises(StyleError, match="finite"):
            Counter(PLAIN, Decimal(bad))


@pytest.mark.parametrize(
    ("old", "new"), [(0.25, 100), (-99, 0.25), (500, 2.0), (Decimal(500), Decimal("0.125"))]
)
@pytest.mark.parametrize("anchor", ["topleft", "topright"])
def test_the_ink_box_holds_a_count_that_is_longer_than_both_its_ends(old, new, anchor):
    counter = Counter(PLAIN, old, count=1)
    counter.value = new
    x, y, width, height = counter.ink_box
    pos = 100 + (counter.size[0] if anchor == "topright" else 0), 30
    for t in 0.1, 0.3, 0.5:
        alpha = drawn(counter, SIZE, pos, t=t, anchor=anchor)[..., 3]
        assert 0 < alpha.sum() == alpha[30 + y : 30 + y + height, 100 + x : 100 + x + width].sum()


@pytest.mark.parametrize("value", [np.array([1, 2]), Decimal("sNaN"), True])
def test_a_counter_that_counts_refuses_what_is_no_number(value):
    with pytest.raises(StyleError, match=r"Counter\.value"):
        Counter(value=1, count=1).value = value


@pytest.mark.parametrize(("old", "new"), [(0, 1), (1, 0), (1_000_000, 2_000_000)])
def test_the_ink_box_holds_a_count_in_a_format_that_drops_zeros(old, new):
    counter = Counter(PLAIN, old, "{:g}", count=1)
    counter.value = new
    for t in 0.1, 0.5, 0.99:
        assert ink_columns(picture(counter, t=t))[1] < 10 + counter.ink_box[0] + counter.ink_box[2]


def test_a_new_counter_has_a_font_file_as_it_is_now(tmp_path):
    fonts, path = Path(__file__).parent / "assets" / "fonts", tmp_path / "font.ttf"
    for name in "NotoSans-Regular.ttf", "TestPixel.ttf":
        shutil.copy(fonts / name, path)
        assert Counter(font=str(path), value=10).size == Counter(font=str(fonts / name), value=10).size
