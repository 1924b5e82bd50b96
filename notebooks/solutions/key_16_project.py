"""The key of the project. Keep it, and the hidden rows in the CSV file beside it, from students.

It takes the students' table and the costs from the lab, so a copy serves a project on any table.
"""

from math import floor, sqrt
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from course_lib.evaluation.costs import row_costs, standard_error

HIDDEN = pd.read_csv(Path(__file__).with_suffix(".csv"))
ROWS, ACTUAL = HIDDEN.iloc[:, :-1], HIDDEN.iloc[:, -1].to_numpy()
BASELINES = {
    "logistic regression": LogisticRegression(max_iter=1000),
    "a random forest": RandomForestClassifier(random_state=0),
}
STEPS = 6  # the share of the marks is rounded down to sixths

_baseline_costs = {}  # a whole class has one table, so they are fitted once


def baseline_costs(data):
    """Each baseline's cost on each hidden row, at the break-even threshold."""
    X, y = data.table.iloc[:, :-1], data.table.iloc[:, -1]
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    words = OneHotEncoder(handle_unknown="ignore", max_categories=50)
    prepare = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=words
    )
    threshold = data.costs["false_alarm"] / sum(data.costs.values())
    for name in BASELINES.keys() - _baseline_costs.keys():
        probability = make_pipeline(prepare, BASELINES[name]).fit(X, y).predict_proba(ROWS)[:, 1]
        _baseline_costs[name] = row_costs(ACTUAL, probability >= threshold, **data.costs)
    return {name: _baseline_costs[name] for name in BASELINES}


def no_model_cost(data):
    return min(row_costs(ACTUAL, always, **data.costs).mean() for always in (0, 1))


def decide_calls(data):
    return [(ROWS,)]


def decide(results, data):
    cost, no_model = row_costs(ACTUAL, results[0], **data.costs).mean(), no_model_cost(data)
    baselines = baseline_costs(data)
    better, worse = sorted(baselines.values(), key=np.mean)
    margin = 2 * standard_error(better)
    full, half = better.mean() + margin, worse.mean() + margin
    share = np.interp(cost, [full, half, max(half, no_model)], [1, 0.5, 0]) * (cost < no_model)
    scores = " and ".join(f"{name} costs {each.mean():.3f}" for name, each in baselines.items())
    reason = (
        f"On the {len(ROWS):,} hidden rows your model costs {cost:.3f} a row. There {scores}, "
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
    costs = row_costs(ACTUAL, decisions, **data.costs)
    if costs.mean() >= no_model_cost(data):
        return False, "The model does no better than a rule with no model, so it promises nothing."
    # Chance moves both numbers, and the estimate may come from only a quarter of the table.
    # It gets more room above, since a model that is fitted on fewer rows is a little worse.
    error = costs.std() * sqrt(1 / len(costs) + 4 / len(data.table))
    low, high = max(costs.mean() - 2 * error, 0), costs.mean() + 3 * error
    return low <= estimate <= high, (
        f"You promised {estimate:.3f} a row, and on the hidden rows it is {costs.mean():.3f}. "
        f"Chance can explain a promise from {low:.3f} to {high:.3f}."
    )
