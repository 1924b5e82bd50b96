"""The key of the project. Keep it, and the hidden rows in the CSV file beside it, from students.

It takes the students' table and the costs from the lab, so a copy serves a project on any table.
"""

from math import floor, sqrt
from pathlib import Path

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from course_lib.errors import CourseError
from course_lib.evaluation.costs import row_costs, standard_error
from course_lib.labs.project_tables import hidden_table

HIDDEN = Path(__file__).with_suffix(".csv")
BASELINES = {
    "logistic regression": LogisticRegression(max_iter=1000),
    "a random forest": RandomForestClassifier(random_state=0),
}
STEPS = 6  # the share of the marks is rounded down to sixths

_kept = {}  # a whole class has one table, so it is checked and the baselines are fitted once


def hidden(data):
    """The hidden rows, their classes, the baselines' costs, and the cost with no model."""
    if not _kept:
        table = hidden_table(HIDDEN, data)
        rows, actual = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
        baselines = baseline_costs(data, rows, actual)
        no_model = min(row_costs(actual, always, **data.costs).mean() for always in (0, 1))
        if (best := min(map(np.mean, baselines.values()))) >= no_model:
            raise CourseError(
                f"On {HIDDEN.name} the better baseline costs {best:.3f} a row, and a rule with no "
                f"model {no_model:.3f}, so honest work would earn nothing. Check that each class "
                "means the same in both files; if it does, choose other costs or another table."
            )
        _kept["hidden"] = rows, actual, baselines, no_model
    return _kept["hidden"]


def baseline_costs(data, rows, actual):
    """Each baseline's cost on each hidden row, at the break-even threshold."""
    X, y = data.table.iloc[:, :-1], data.table.iloc[:, -1]
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    words = OneHotEncoder(handle_unknown="ignore", max_categories=50)
    prepare = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=words
    )
    threshold = data.costs["false_alarm"] / sum(data.costs.values())
    costs = {}
    for name, model in BASELINES.items():
        probability = make_pipeline(prepare, model).fit(X, y).predict_proba(rows)[:, 1]
        costs[name] = row_costs(actual, probability >= threshold, **data.costs)
    return costs


def decide_calls(data):
    rows, *_ = hidden(data)
    return [(rows,)]


def decide(results, data):
    rows, actual, baselines, no_model = hidden(data)
    cost = row_costs(actual, results[0], **data.costs).mean()
    better, worse = sorted(baselines.values(), key=np.mean)
    margin = 2 * standard_error(better)
    full, half = better.mean() + margin, worse.mean() + margin
    share = np.interp(cost, [full, half, max(half, no_model)], [1, 0.5, 0]) * (cost < no_model)
    scores = " and ".join(f"{name} costs {each.mean():.3f}" for name, each in baselines.items())
    reason = (
        f"On the {len(rows):,} hidden rows your model costs {cost:.3f} a row. There {scores}, "
        f"while the better rule with no model costs {no_model:.3f}. With a margin for chance of "
        f"{margin:.3f}, full marks needed at most {full:.3f}, and half marks {half:.3f}."
    )
    doubt = (
        f"decide costs {cost:.3f} a row, far below the better baseline's {better.mean():.3f}. "
        "Read its code: it may hold the hidden rows' classes."
    )
    return floor(share * STEPS) / STEPS, reason, doubt if cost < better.mean() - 2 * margin else ""


promise_calls = decide_calls


def promise(results, data):
    estimate, decisions = results[0]
    _, actual, _, no_model = hidden(data)
    costs = row_costs(actual, decisions, **data.costs)
    if costs.mean() >= no_model:
        return False, "The model does no better than a rule with no model, so it promises nothing."
    # Chance moves both numbers, and the estimate may come from only a quarter of the table.
    # It gets more room above, since a model that is fitted on fewer rows is a little worse.
    error = costs.std() * sqrt(1 / len(costs) + 4 / len(data.table))
    low, high = max(costs.mean() - 2 * error, 0), costs.mean() + 3 * error
    return low <= estimate <= high, (
        f"You promised {estimate:.3f} a row, and on the hidden rows it is {costs.mean():.3f}. "
        f"Chance can explain a promise from {low:.3f} to {high:.3f}."
    )
