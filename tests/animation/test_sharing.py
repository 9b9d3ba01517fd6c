"""Short texts whose characters have the same boxes share the tables that pose them."""

import pytest

from glyphfx import Text, Typing
from glyphfx.animation.pose import TimeSample, pose

TEXTS = [
    ("{pop}<shake>123", {}),
    ("{pop}<shake>789", {}),
    ("{pop}<shake>4567", {}),
    ("{pop}<shake>123", {"seed": 3}),
    ("{pop}<shake>123", {"size": 20}),
    ("{pop}<shake>123", {"intensity": 2}),
    ("{pop}<shake>123", {"typing": Typing(cps=5)}),
    ("{pop}<shake><rotate=20>123", {}),
    ("{pop}1<shake>23", {}),
    ("{pop}12<shake>3", {}),
    ("{pop stagger=0.05s}1{/pop}{pop stagger=0.05s}23", {}),
    ("{pop stagger=0.05s}12{/pop}{pop stagger=0.05s}3", {}),
    ("<arc>12</arc><arc>345", {}),
    ("<arc>123</arc><arc>45", {}),
]


def test_numbers_of_one_length_share_their_tables():
    assert Text("{pop}123", "damage").animation.timed is Text("{pop}789", "damage").animation.timed


@pytest.mark.parametrize("t", [0.05, 0.25])
def test_a_text_is_posed_as_by_tables_of_its_own(t):
    for markup, options in TEXTS:
        animation = Text(markup, "damage", **options).animation
        ours, own = (pose(TimeSample(animation, t, each)) for each in (None, animation.schedule))
        assert (ours.corners == own.corners).all() and (ours.opacity == own.opacity).all(), markup
