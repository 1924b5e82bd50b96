"""The project: an open brief with costs, a model that is scored on hidden rows, and a report."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_lib import datasets
from course_lib.errors import check_number
from course_lib.evaluation.costs import row_costs, standard_error
from course_lib.frozen import Stream
from course_lib.labs import Experiment, Function, Mistake, Sealed, Sheet, Written, forms
from course_lib.labs.problem import draw_problem
from course_lib.labs.problems.costs import COUNTED, SWAPPED
from course_lib.labs.project_tables import ZERO_AND_ONE, students_table

DECISIONS = forms.each_row(forms.one_of(0, 1))


def build(stream: Stream) -> Sheet:
    return project(stream, datasets.path("compute_jobs"), false_alarm=1, miss=5)


def project(
    stream: Stream,
    table: Path | pd.DataFrame,
    false_alarm: float,
    miss: float,
    positive: object = 1,
) -> Sheet:
    """The project on any table whose last column holds two classes. `positive` becomes 1."""
    check_number("false_alarm", false_alarm, above=True)
    check_number("miss", miss, above=True)
    table, classes = students_table(table, positive)
    y = table.iloc[:, -1]

    def without_a_model(*costs: float) -> list[float]:
        return [row_costs(y, always, *costs).mean() for always in (0, 1)]

    no_model = Experiment(
        "no_model_costs", without_a_model(false_alarm, miss), marks=1,
        mistakes=[Mistake("costs swapped", SWAPPED, without_a_model(miss, false_alarm))],
        hints="Always predicting 0 misses every positive row, and raises no false alarm.",
    )  # fmt: skip
    calls = [(table.iloc[:20, :-1],)]
    decide = Sealed(
        "decide", marks=6, form=DECISIONS, calls=calls,
        hints=["Keep every step of preparation inside the pipeline, so that it takes raw rows. "
               "`pd.get_dummies(rows)` makes columns only for the values that those rows hold.",
               "`predict` usually takes the threshold 0.5, which knows nothing of the costs."],
    )  # fmt: skip
    promise = Sealed(
        "promise", marks=2, form=_estimate_and_decisions, calls=calls,
        hints="A model's cost on the rows that it was fitted on is too low.",
    )  # fmt: skip
    by_hand = draw_problem("costs", stream).asking(cost_at_half=0.5, break_even=0.5)
    data: dict[str, Any] = {"table": table, "costs": {"false_alarm": false_alarm, "miss": miss}}
    if classes != ZERO_AND_ONE:
        data["classes"] = classes
    questions = [*FUNCTIONS, no_model, decide, promise, *WRITTEN]
    return Sheet("The project", [by_hand, *questions], data, patience=4)


def _estimate_and_decisions(answer: Any, rows: pd.DataFrame) -> tuple[float, Any]:
    if not isinstance(answer, list) or len(answer) != 2:
        raise forms.FormError("Return two things: your estimate, and then decide(rows).")
    return forms.number(0)(answer[0]), DECISIONS(answer[1], rows)


def _interval(
    actual: Any, predicted: Any, false_alarm: float, miss: float, errors: float = 2
) -> list[float]:
    costs = row_costs(actual, predicted, false_alarm, miss)
    return [costs.mean(), errors * float(standard_error(costs))]


def _draw_predictions(stream: Stream) -> tuple[Any, ...]:
    """Rows of all four outcomes."""
    outcomes = stream.permutation(np.repeat(range(4), stream.integers(1, 6, 4)))
    actual, predicted = np.divmod(outcomes, 2)
    return actual.tolist(), predicted.tolist(), stream.integers(2, 5), stream.integers(5, 12)


FUNCTIONS = [
    Function(
        "cost_and_margin", _interval, marks=1, inputs=_draw_predictions,
        examples=[([0, 0, 0, 1, 1], [0, 1, 1, 0, 1], 1, 5)],
        mistakes=[
            Mistake("costs swapped", SWAPPED, lambda a, p, one, other: _interval(a, p, other, one)),
            Mistake("mistakes counted", COUNTED, lambda a, p, *_: _interval(a, p, 1, 1)),
            Mistake("one standard error", "The margin is two standard errors.",
                    partial(_interval, errors=1)),
            Mistake("n - 1", "The variance was divided by n - 1, as pandas does. Divide by n.",
                    lambda a, p, *costs: _interval(a, p, costs[0], costs[1],
                                                   2 * (len(a) / (len(a) - 1)) ** 0.5)),
        ],
        hints="First make a list with the cost of each row, which is 0 for a right prediction.",
    ),
]  # fmt: skip

WRITTEN = [
    Written(
        "report_data", marks=2,
        rubric=[
            "Says what a first look at the table showed, and how each kind of column was prepared.",
            "Says how the rows were split, and why no held-out row could reach a fit.",
        ],
    ),
    Written(
        "report_choice", marks=3,
        rubric=[
            "Compares a rule with no model and at least two kinds of model, by cost, on the same "
            "folds.",
            "Says which hyperparameters were searched, and if the differences exceed chance.",
            "Takes the threshold from the costs, and not from the test rows.",
        ],
    ),
    Written(
        "report_result", marks=2,
        rubric=[
            "Gives the cost on test rows that were used once, with an interval and a baseline.",
            "Says in plain words how many misses and false alarms the client should expect.",
        ],
    ),
    Written(
        "report_limits", marks=2,
        rubric=[
            "Shows, with numbers, on which kind of row the model does worst.",
            "Names a way in which real use may differ from this table, and what to do about it.",
        ],
    ),
]  # fmt: skip
