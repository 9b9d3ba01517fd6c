"""Plates, underlines and outlines go with characters that move."""

import numpy as np
import pytest
from pictures import drawn, plain, premultiplied
from scipy import ndimage

from glyphfx import Bevel, Outline, Plate, Shadow, Text, Typing, effect
from glyphfx.batching.builder import builder

FRAME, AT = (320, 200), (60, 70)
PLATED = plain(layers=[Plate("blue", (10, 4), 6)])
EDGED = plain(fill="white", layers=[Outline(3, "red")])


def alpha(text, t=None, **options):
    return drawn(text, FRAME, AT, t=t, **options)[..., 3]


def blobs(mask):
    return ndimage.label(mask)[1]


@pytest.fixture
def as_one():
    """Turns and scales the whole text about its top left, and shifts it."""

    @effect("whole", kind="running", reach="4em")
    def whole(chars, angle: float = 0, scale: float = 1):
        turn = np.radians(angle)
        matrix = scale * np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        chars.corners = chars.corners @ matrix + (7, -5)


@pytest.mark.parametrize(("angle", "scale"), [(0, 1), (20, 1), (0, 0.3), (-12, 1.7)])
def test_a_plate_moves_with_a_text_that_moves_as_one(as_one, angle, scale):
    moved = drawn(Text(f"<whole angle={angle} scale={scale}>Hit me", PLATED), FRAME, AT, t=0)
    placed = drawn(Text("Hit me", PLATED), FRAME, (AT[0] + 7, AT[1] - 5), angle=angle, scale=scale)
    assert np.abs(premultiplied(moved) - premultiplied(placed)).max() <= 3


def test_a_plate_slides_in_with_its_text():
    text = Text("{offset a=40px d=1s ease=linear}Name", PLATED)
    assert np.array_equal(alpha(text, 0.75), np.roll(alpha(text, 1), 10, axis=0))


@pytest.mark.parametrize("tag", ["<wave>", "<bounce>", "<swing>", "<incr w=0>", "<shake>", "<swing w=0>"])
@pytest.mark.parametrize("word", ["Ago", "A longer name"])
def test_a_plate_is_calm_behind_characters_that_move_each_their_own_way(tag, word):
    text = Text(tag + word, PLATED, fill="transparent")
    first, *others = (alpha(text, t) for t in np.arange(0.013, 1, 0.031))
    assert first.any()
    assert np.mean([np.array_equal(first, other) for other in others]) == 1


@pytest.mark.parametrize("tag", ["<wave a=0.6em>", "<arc>", "<bounce a=1em>", "<rot>", "<swing per=word>"])
def test_a_plate_holds_characters_that_sway(tag):
    text = Text(tag + "Ago we go", PLATED)
    for t in np.arange(0, 2, 0.17):
        assert (
            alpha(text.replace(fill="transparent"), t)[alpha(text.replace(layers=[]), t) > 0] == 255
        ).all()


@pytest.mark.parametrize(("tag", "span"), [("<swing per=text>", "text"), ("<swing a=9deg per=word>", "word")])
def test_a_plate_swings_with_its_unit_and_keeps_its_size(tag, span):
    style = plain(layers=[Plate("blue", (0, 4), 6, span)], fill="transparent")
    still, swung = alpha(Text("Hit    me", style)), alpha(Text(tag + "Hit    me", style), 0.4)
    assert swung.sum() == pytest.approx(still.sum(), rel=0.005)
    assert (still != swung).sum() > 300


def test_words_that_overlap_in_flight_are_set_off_from_each_other_and_not_within():
    def white(words, layers):
        markup = "{size a=-1 d=1s per=word}" + words
        return faces(drawn(Text(markup, EDGED, layers=layers), FRAME, AT, t=0.1))

    last, thick = ndimage.binary_erosion(white("<alpha=0%>HOH </alpha>HOH", [])), [Outline(7, "red")]
    assert white("HOH HOH", thick)[last].all()
    around = ndimage.binary_dilation(last, iterations=7) & ~ndimage.binary_dilation(last, iterations=4)
    assert white("HOH HOH", [])[around].any()
    assert not white("HOH HOH", thick)[around].any()


@pytest.mark.parametrize("tag", ["{offset}", "{pop}", "{drop}", "{rot}"])
def test_a_plate_does_not_wander_while_its_text_is_typed(tag):
    text = Text(tag + "Hi all", PLATED, fill="transparent", typing=Typing(cps=10))
    for t in np.arange(0.3, 1, 0.037):
        assert np.array_equal(alpha(text, t), alpha(text, 9))


@pytest.mark.parametrize("word", ["Hi", "Name"])
def test_a_plate_does_not_jump_when_all_its_typed_characters_are_in_flight(word):
    text = Text("{offset a=2em d=1s}" + word, PLATED, fill="transparent", typing=Typing(cps=50))
    for t in (0.3, 0.5):
        assert np.array_equal(alpha(text, t) > 0, alpha(text, 9) > 0)


def test_a_plate_keeps_to_its_texts_motion_while_characters_fly_in(as_one):
    text = Text("<whole angle=15>{drop}Go on now", PLATED, fill="transparent", typing=Typing(cps=10))
    assert np.abs(alpha(text, 0.55) - alpha(text, 9)).max() <= 1


@pytest.mark.parametrize(
    "tags",
    [
        "{pop per=text}",
        "<swing per=text><wave>",
        "{rot per=line}",
        "{offset a=2em}",
        "{drop}<wave>",
        "<swing w=0>",
        "{size a=-1}",
        "<arc>",
        "{rot}<incr>",
        "{rdir}",
    ],
)
@pytest.mark.parametrize("words", ["I", "<u>Hi you", "<mark>Go on,\nnow"])
def test_the_ink_box_holds_plates_and_ribbons(tags, words):
    text = Text(tags + words, plain(layers=[Plate("blue", 14, 0), Outline(2)]))
    x, y, width, height = text.ink_box
    for t in np.r_[0.03:0.3:0.04, 0.3:2:0.23]:
        rows, columns = np.nonzero(drawn(text, (width + 40, height + 40), (20 - x, 20 - y), t=t)[..., 3])
        assert 20 <= columns.min() <= columns.max() < width + 20
        assert 20 <= rows.min() <= rows.max() < height + 20


@pytest.mark.parametrize("tag", ["<wave a=0.3em>", "<bounce>", "<arc>", "<incr>", "<swing>"])
@pytest.mark.parametrize(
    ("rule", "layers"), [("u", []), ("u", [Shadow((2, 3), 0), Outline(3)]), ("mark=red", [])]
)
def test_a_moving_rule_is_one_ribbon_with_no_steps(tag, rule, layers):
    text = Text(f"{tag}<{rule}><mspace=24>{'<nbsp>' * 8}", plain(size=40, layers=layers))
    if tag == "<arc>":  # which takes its span from the ink
        text = text.replace(markup=f"<arc>.<{rule}><mspace=24>{'<nbsp>' * 7}.")
    for t in (0.1, 0.45):
        cover = alpha(text, t)[:, 110:200] / 255
        assert blobs(cover > 0.6) == blobs(cover < 0.6) - 1 == 1
        middle = (cover * np.arange(FRAME[1])[:, None]).sum(axis=0) / cover.sum(axis=0)
        assert np.abs(np.diff(middle, 2)).max() < 0.35  # a step between characters is 1 to 5
        assert np.abs(np.diff(cover.sum(axis=0))).max() < 0.6


@pytest.mark.parametrize("writing", ["horizontal", "vertical"])
def test_a_waving_ribbon_that_keeps_its_masks_lies_where_it_would_without(writing):
    """Only a draw at its own size keeps them."""
    text = Text("<wave><u>" + "<nbsp>" * 14, EDGED, writing=writing)
    for t in 0.1, 0.37, 0.8:
        kept, sampled = (premultiplied(drawn(text, FRAME, AT, t=t, scale=each)) for each in (1, 1 + 1e-5))
        assert 0 < abs(kept - sampled).max() <= 24  # a 16th of a pixel, and more for an outline's ends


@pytest.mark.parametrize("tag", ["<wave>", "<wave a=0.5em>", "<swing>", "<incr>", "<shake>", "<bounce>"])
def test_a_ribbon_in_long_pieces_keeps_to_its_curve(tag):
    """Enlarged, it is drawn in short ones."""
    text = Text(f"{tag}<u><mspace=16>{'<nbsp>' * 12}", plain(size=24, layers=[Outline(2)]))
    for t in 0.1, 0.37, 0.8:
        small = drawn(text, (200, 60), (0, 10), t=t)[:, 20:170, 3] / 255
        large = drawn(text, (1600, 480), (0, 80), t=t, scale=8)[..., 3] / 255
        large = large.reshape(60, 8, 200, 8).mean(axis=(1, 3))[:, 20:170]
        middles = [np.arange(60) @ cover / cover.sum(axis=0) for cover in (small, large)]
        assert np.abs(middles[0] - middles[1]).max() < 0.2
        assert np.abs(small.sum(axis=0) - large.sum(axis=0)).max() < 0.35


@pytest.mark.parametrize("tag", ["<wave a=2px>", "<swing a=10deg>", "{size d=0.1}"])
def test_a_gently_moving_ribbon_has_about_one_quad_for_each_character(tag):
    drawn(Text(f"{tag}<u><mspace=16>{'<nbsp>' * 12}", plain(size=24)), FRAME, AT, t=0.37)
    assert 12 <= builder._last.quad_count <= 16


def test_a_ribbon_passes_under_each_character():
    text = Text(f"<wave a=12px><u><mspace=24>{'<nbsp>' * 8}", plain(size=40))
    heights = np.arange(FRAME[1])[:, None]
    rest, waving = (alpha(each, 0.3)[:, 72:252:24] for each in (text.replace(intensity=0), text))
    rise = (waving * heights).sum(axis=0) / waving.sum(axis=0) - (rest * heights).sum(axis=0) / rest.sum(
        axis=0
    )
    corners = text.pose(0.3).corners - text.replace(intensity=0).pose().corners
    assert rise == pytest.approx(corners[:, 0, 1], abs=0.7)


def test_a_ribbon_ends_at_the_last_typed_character():
    text = Text("<wave><u>minimum", plain(fill="red", typing=Typing(cps=1)))
    for typed in range(1, 7):
        edge = AT[0] + text.pose(0).corners[typed, 0, 0]
        assert np.nonzero(alpha(text, typed - 0.5))[1].max() + 1 == pytest.approx(edge, abs=1)


def test_a_ribbon_parts_between_characters_that_fly_apart():
    @effect("scatter", kind="running", reach="2em")
    def scatter(chars):
        chars.move(y=chars.index % 2 * 60)

    markup = f"<u><mspace=24>{'<nbsp>' * 6}"
    apart = alpha(Text("<scatter>" + markup, plain()), 0)
    assert blobs(apart > 0) == 6
    assert apart.sum() < 1.2 * alpha(Text(markup, plain())).sum()


def test_a_ribbon_does_not_fold_where_characters_are_pushed_back():
    @effect("shove", kind="running")
    def shove(chars):
        chars.move(-30 * (chars.index > 2), 8 * (chars.index > 2))

    markup = f"<u><mspace=24>{'<nbsp>' * 6}"
    rows = alpha(Text(markup, plain())).any(axis=1)
    assert np.array_equal(alpha(Text("<shove>" + markup, plain()), 0).any(axis=1), rows | np.roll(rows, 8))


@pytest.mark.parametrize("tag", ["<swing>", "<incr>"])
def test_a_ribbons_shadow_has_no_stripes(tag):
    layers = [Shadow((0, 20), 3, "red"), Outline(3)]
    text = Text(f"{tag}<u><mspace=14>{'<nbsp>' * 12}", plain(size=36, layers=layers, fill="black"))
    for t in (0.1, 0.3, 0.6):
        red = premultiplied(drawn(text, FRAME, AT, t=t))[:, 80:200, 0]
        assert np.abs(np.diff(red, 2, axis=1)).max() < 16


def faces(frame):
    return (frame[..., 1] > 200) & (frame[..., 3] > 200)


@pytest.mark.parametrize("layers", [[Outline(3, "red")], [Outline(5, "red"), Outline(2, "blue"), Bevel(1)]])
def test_letters_that_overlap_in_flight_look_as_if_each_were_drawn_alone(layers):
    style, stacked = EDGED.replace(layers=layers), np.zeros((*FRAME[::-1], 4))
    for shown in range(4):
        markup = "".join(f"<alpha={100 * (i == shown)}%>{c}" for i, c in enumerate("OVER"))
        alone = premultiplied(drawn(Text("{size a=-2 d=1s}" + markup, style), FRAME, AT, t=0.2))
        stacked = alone + stacked * (1 - alone[..., 3:] / 255)
    together = drawn(Text("{size a=-2 d=1s}OVER", style), FRAME, AT, t=0.2)
    assert blobs(faces(together)) >= 4
    assert np.mean(np.abs(premultiplied(together) - stacked).max(axis=2)[stacked[..., 3] > 0] > 40) < 0.01


@pytest.mark.parametrize("stretch", [(0.6, 1), (1.4, 1), (1, 0.7)])
def test_lines_that_stretch_as_one_do_not_cover_each_other(stretch):
    def stretched(kind, tag):
        effect(f"squash-{kind}", kind=kind, reach="3em")(lambda chars: chars.scale(*stretch))
        text = Text(tag + "gypsy jig\nHOH", EDGED, layers=[Outline(9, "red")], line_height=0.9)
        return drawn(text, FRAME, AT, t=0.3)

    flying = stretched("appear", "{squash-appear per=text d=1s}")
    assert np.array_equal(flying, stretched("running", "<squash-running per=text>"))


def test_letters_that_fade_in_flight_leave_no_hole():
    flying = Text("{size a=-2 d=1s}{fade d=1s ease=linear}OVER", EDGED, typing=Typing(cps=8))
    solid = ndimage.binary_erosion(alpha(flying.replace(markup="{size a=-2 d=1s}OVER"), 0.5) == 255)
    assert alpha(flying, 0.5)[solid].min() >= 30  # the last letter's opacity is an eighth


@pytest.mark.parametrize("markup", ["<incr>HOH", "<shake a=4px>HOH", "{offset d=1s}HOH", "{fade d=0.1s}HOH"])
def test_no_outline_covers_a_face_unless_a_transition_pushes_letters_together(markup):
    for t in (0.6, 0.8):
        bare = drawn(Text(markup, plain(fill="white")), FRAME, AT, t=t)[..., 3] == 255
        assert faces(drawn(Text(markup, EDGED, layers=[Outline(9, "red")]), FRAME, AT, t=t))[bare].all()


@pytest.mark.parametrize("running", ["", "<incr f=0.01 w=2rad>"])
def test_a_letter_lands_without_a_jump(running):
    text = Text(running + "{size a=-1 d=1s ease=linear}HOH", EDGED, layers=[Outline(9, "red")])
    areas = [drawn(text, FRAME, AT, t=t)[..., 1].sum() / 255 for t in np.arange(0.6, 1.03, 0.005)]
    assert np.abs(np.diff(areas)).max() < 0.2 * np.ptp(areas)
