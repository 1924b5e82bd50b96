import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.worked.pages import _converted, _mathml, _parser, fragment


@pytest.mark.parametrize(
    ("latex", "read"),
    [
        (r"y \ln p", "y ln p"),
        (r"0 \log_2 0", "0 log2 0"),
        (r"(1-y)\ln(1-p)", "(1−y) ln(1−p)"),
        (r"-\exp(z)", "−exp(z)"),
    ],
)
def test_a_functions_name_stands_apart_from_its_neighbours(latex, read):
    spaced = re.sub("<mspace.*?>", " ", fragment(f"${latex}$"))
    assert re.sub("<.*?>", "", spaced).strip() == read


WORDS = r"""1 23 0.5 70000 70001 . , x ^ _ + - em {4} {2.50} ( ) [3] ! ' & &#36;
    \frac \sqrt \log \ln \mathbf \text \text{7} \hspace{2em} \not \bar \, \\"""
PIECES = [*WORDS.split(), " ", r"\begin{matrix} 1 & 20 \end{matrix}", r"\left( 8 \right)"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.booleans())
def test_a_formula_filled_into_its_shape_is_what_the_converter_gives(latex, displayed):
    def outcome(convert):
        try:
            return convert(latex, displayed)
        except Exception as error:
            return type(error)

    assert outcome(_mathml) == outcome(_converted)


def test_formulas_of_one_shape_are_converted_once_and_keep_their_own_numbers():
    _converted.cache_clear()
    for top, share in ((1, "0.125"), (12, "1.5")):
        html = fragment(rf"$\frac{{{top}}}{{8}} = {share}$")
        assert re.findall("<mn>(.*?)</mn>", html) == [str(top), "8", share]
    assert _converted.cache_info().misses == 1


@pytest.mark.parametrize("around", ["{}", "{0}\n\n{0} {0}", "```\n{}\n```", "| a |\n|---|\n| {}"])
def test_pictures_come_out_as_the_parser_would_give_them(around):
    markdown = around.format("![a](data:image/svg+xml;base64,Ab+/9w==)")
    markdown += "\n\n![b](data:image/png;base64,QQ==)\n"
    assert fragment(markdown) == _parser().render(markdown)
    assert '<img src="data:image/png;base64,QQ==" alt="b"' in fragment(markdown)
