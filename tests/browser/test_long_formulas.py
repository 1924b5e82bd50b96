"""Long formulas, on a phone's screen and on a wide one."""

import pytest

from course_lib import datasets, explain
from course_lib.labs.problem import topics
from course_lib.trees import ID3
from course_lib.worked import long_formulas, pages
from tests.labs.helpers import problem_of

pytestmark = pytest.mark.slow

TOO_WIDE = """all => all.filter(formula => formula.scrollWidth > formula.clientWidth + 1)
    .map(formula => formula.textContent)"""


def test_no_formula_of_a_worked_solution_scrolls_on_a_phone(browser):
    tennis = datasets.play_tennis()
    solutions = [explain(ID3().fit(tennis.iloc[:, :-1], tennis.iloc[:, -1]), full=True)]
    solutions += [problem_of(topic, 0).solution() for topic in topics()]
    with browser.new_page(viewport={"width": 360, "height": 740}) as page:
        for solution in solutions:
            page.set_content(solution.to_html())
            assert page.locator(".math.block").evaluate_all(TOO_WIDE) == []
            assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_wide_screen_the_pieces_are_spaced_as_the_whole_formula_is(browser, monkeypatch):
    latex = r"H = 0.123 \times 0.456 - 0.789 \times 0.123 + \frac{5}{14} \times 0.456 = 0.940"
    sizes = []
    with browser.new_page(viewport={"width": 1200, "height": 740}) as page:
        for short in (1000, long_formulas.SHORT):
            monkeypatch.setattr(long_formulas, "SHORT", short)
            pages._mathml.cache_clear()
            page.set_content(pages.page("", pages.fragment(f"$$\n{latex}\n$$")))
            boxes = [math.bounding_box() for math in page.locator("math").all()]
            sizes.append((len(boxes), boxes[-1]["x"] + boxes[-1]["width"] - boxes[0]["x"]))
    (whole, width), (pieces, width_in_pieces) = sizes
    assert (whole, pieces) == (1, 5)
    assert width_in_pieces == pytest.approx(width, abs=2)
