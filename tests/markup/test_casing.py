"""Upper and lower case, and small capitals, by language."""

import pytest
from layout.support import both, glyph_names, laid


def plain(markup, language=None):
    return both(markup, language=language)[0].text


UPPER = [
    ("el", "Καλημέρα νεράιδα", "ΚΑΛΗΜΕΡΑ ΝΕΡΑΪΔΑ"),
    ("el", "Μαΐου, άυλος ή είναι ήλιος", "ΜΑΪΟΥ, ΑΫΛΟΣ Ή ΕΙΝΑΙ ΗΛΙΟΣ"),
    ("el", "ἡμέρᾳ ρωμε\u0301ικα", "ΗΜΕΡΑΙ ΡΩΜΕΪΚΑ"),
    ("tr", "iı", "İI"),
    ("az_AZ.UTF-8", "iı", "İI"),
    ("lt", "i\u0307\u0300 ė", "I\u0300 Ė"),
    ("nl", "ijs ĳs", "IJS ĲS"),
    ("de", "Straße", "STRASSE"),
    ("hy", "և", "ԵՎ"),
    ("ga", "na hÉireann i nGaillimh", "NA hÉIREANN I nGAILLIMH"),
    ("ka", "ქართული", "ქართული"),
    (None, "νεράιδα", "ΝΕΡΑΪΔΑ"),
    (None, "5 \xb5m", "5 \xb5M"),
]
LOWER = [
    (None, "ΟΔΟΣ ΣΟΦΟΣ. Σ ΑΣΑ", "οδος σοφος. σ ασα"),
    ("tr", "İI", "iı"),
    ("lt", "Ì Į\u0301 I", "i\u0307\u0300 į\u0307\u0301 i"),
    (None, "5 K\u2126", "5 k\u2126"),
]


@pytest.mark.parametrize(("language", "written", "expected"), UPPER)
def test_upper_case(language, written, expected):
    assert plain(f"<uppercase>{written}", language) == expected


@pytest.mark.parametrize(("language", "written", "expected"), LOWER)
def test_lower_case(language, written, expected):
    assert plain(f"<lowercase>{written}", language) == expected


def test_a_greek_mu_before_a_latin_unit_is_the_micro_sign():
    assert plain("<uppercase>5μs μία") == "5μS ΜΙΑ"


@pytest.mark.parametrize(
    ("tag", "written"), [("uppercase", "ήταν νεράιδα ή όχι"), ("lowercase", "ΑΣΑ ΟΔΟΣ Σ")]
)
def test_tags_inside_a_word_change_no_letter(tag, written):
    assert plain(f"<{tag}>" + "<color=red>".join(written)) == plain(f"<{tag}>{written}")


@pytest.mark.parametrize(("language", "written"), [("el", "νεράιδα"), ("tr", "iı"), (None, "5\xb5m")])
def test_made_small_capitals_are_the_same_capitals(language, written):
    small, large = (laid(f"<{tag}>{written}", language=language) for tag in ("smallcaps", "uppercase"))
    assert glyph_names(small) == glyph_names(large)
