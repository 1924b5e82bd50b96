import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

from course_lib.worked.pages import fragment

TERMS = [
    "0.25",
    "x_1^2",
    r"\frac{9}{14}",
    r"\text{Humidity}",
    r"\frac{\text{rows with that value} + 1}{\text{rows of the class} + \text{number of values}}",
]
sums = st.recursive(
    st.sampled_from(TERMS),
    lambda inner: (
        st.tuples(inner, st.sampled_from([" = ", " + ", " - ", r" \times ", ", "]), inner).map(
            "".join
        )
        | st.builds(str.format, st.sampled_from(["({})^2", r"\left[{}\right]", "|{}|"]), inner)
    ),
    max_leaves=12,
)


def displayed(latex):
    return BeautifulSoup(fragment(f"$$\n{latex}\n$$"), "html.parser").select_one(".math")


def first_cuts(latex):
    return [
        piece.text.replace("\xa0", " ") for piece in displayed(latex).select(".math > * > span")
    ]


def symbols(html):
    return [(tag.name, tag.text) for tag in html.select("mi, mn, mo, mtext")]


@given(sums)
def test_the_pieces_hold_every_symbol_once_and_in_order(latex):
    assert symbols(displayed(latex)) == symbols(BeautifulSoup(convert(latex), "html.parser"))


def test_a_short_formula_stays_whole():
    assert [tag.name for tag in displayed("z = wx + b").find_all(recursive=False)] == ["math"]


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        ("G = 0.940 - 0.694 = 0.246", ["G", "=0.940−0.694", "=0.246"]),
        (r"0.125 \times 0.375 + 0.625 \times -0.875", ["0.125×0.375", "+0.625×−0.875"]),
        (r"P(y = 1 \mid x) = -0.123456789", ["P(y=1∣x)", "=−0.123456789"]),
        ("|0.12345 - 0.23456| + 0.34567", ["|0.12345−0.23456|", "+0.34567"]),
        ("(0.1234 - 0.2345)^2 + (0.3456 - 1)^2", ["(0.1234−0.2345)2", "+(0.3456−1)2"]),
        (r"w = 0.12345, \qquad b = 0.23456", ["w=0.12345,", "b=0.23456"]),
        ("1,000,000,000,000 + 2,000,000", ["1,000,000,000,000", "+2,000,000"]),
    ],
)
def test_a_long_formula_is_cut_first_where_a_reader_would_pause(latex, pieces):
    assert first_cuts(latex) == pieces


def test_a_long_fraction_keeps_its_top_and_bottom_apart():
    top, bar, bottom = displayed(TERMS[-1]).select(".fraction > span")
    assert top.text.endswith("value+1")
    assert bar["aria-label"] == "divided by"
    assert bottom.text.startswith("rows\xa0of")


def test_aligned_lines_become_rows_and_show_no_ampersand():
    html = fragment("$$\n" r"\begin{aligned} a &= b \\ &= c \end{aligned}" "\n$$")
    assert html.count("<mtr>") == 2
    assert "&" not in html
