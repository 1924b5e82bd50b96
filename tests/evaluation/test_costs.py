import pytest

from course_lib.evaluation.costs import row_costs, standard_error
from course_lib.explorers.choosing import HiddenRowsExplorer


def test_each_mistake_has_its_own_cost():
    assert row_costs([0, 0, 1, 1], [0, 1, 0, 1], false_alarm=2, miss=7).tolist() == [0, 2, 7, 0]


def test_with_equal_costs_the_standard_error_is_that_of_a_rate():
    costs = row_costs([1] * 10 + [0] * 90, 0, false_alarm=1, miss=1)
    assert standard_error(costs) == pytest.approx((0.1 * 0.9 / 100) ** 0.5)


def test_the_explorers_margin_is_the_one_worked_by_hand():
    assert "within 0.20 ± 0.075" in HiddenRowsExplorer().move(rows=400).caption
