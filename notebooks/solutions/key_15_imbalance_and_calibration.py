"""The key of lab 15. Keep it from students."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib.frozen import Stream
from course_lib.labs.definitions._scripts import judge_mending
from course_lib.labs.definitions.lab_15_imbalance_and_calibration import split_crashes

FAULTS = [
    (
        "divide(oversample(rows))",
        "divide(rows)\nfit = oversample(fit)",
        "Oversampling before the split fills the held-out rows with copies of fitting rows.",
    ),
    (
        "q / miss_cost",
        "q / (q + miss_cost * (1 - q))",
        "Oversampling multiplies the odds, so the odds must be divided, and not the probability.",
    ),
    ("sent = q", "sent = p", "The lower threshold on q counts the costs twice."),
    ("(tp, fn), (fp, tn)", "(tn, fp), (fn, tp)", "scikit-learn's matrix has class 0 first."),
]
TOOLS = [LogisticRegression, StandardScaler, confusion_matrix, make_pipeline, train_test_split]
LEAST_GAIN = 0.5


def variables(data):
    X_train, _, y_train, _ = split_crashes(data.seed)
    given = {"np": np, "X_train": X_train, "y_train": y_train, "miss_cost": data.miss_cost}
    return given | {tool.__name__: tool for tool in TOOLS}


def mended(answer, data):
    return judge_mending(answer, data.script, FAULTS, variables(data), within=0.001)


def unequal_table(table, data):
    if (table % 1).any(axis=None) or (table.sum(axis=1) != 10_000).any():
        return False, "Each row must hold whole numbers that add up to 10,000."
    recall, precision = table.tp / (table.tp + table.fn), table.tp / (table.tp + table.fp)
    first, second = table.fp / (table.fp + table.tn)
    wanted = data.wanted
    gaps = [*(recall - wanted["recall"]), *(precision - wanted["precision"])]
    good = (
        np.abs(gaps).max() <= 0.01 + 1e-9 and abs(second / first - wanted["ratio"]) <= 0.05 + 1e-9
    )
    return good, (
        f"The recalls are {recall.round(3).tolist()}, the precisions are "
        f"{precision.round(3).tolist()}, and the ratio of the FPRs is {second / first:.2f}. You "
        f"were asked for {wanted['recall']}, {wanted['precision']} and {wanted['ratio']}. The "
        "ratio of the FPRs is the ratio of the two groups' odds of being positive."
    )


def _survey(name, log_odds, one_in):
    """The function's arguments, and the true probabilities of 1,000 new rows.

    Three of the five columns measure nearly the same thing, and each has its own unit.
    """
    stream = Stream("key of lab 15", name)
    causes = stream.uniform((30_000, 3)) * 2 - 1
    columns = causes[:, [0, 1, 0, 2, 0]] + stream.normal((30_000, 5)) / 20
    X = pd.DataFrame(columns * [1, 300, 20, 5, 1000]).add_prefix("x")
    p = expit(log_odds(*causes.T))
    y = pd.Series(stream.uniform(len(p)) < p).astype(int)
    kept = np.flatnonzero((y == 1) | (stream.uniform(len(p)) < 1 / one_in))[:1500]
    old = [part.iloc[kept].reset_index(drop=True) for part in (X, y)]
    return (*old, one_in, X[-1000:].reset_index(drop=True)), p[-1000:]


SURVEYS = {
    "a risk that rises steadily": _survey("slope", lambda a, b, c: 3 * a + 2 * b - 4.5, 6),
    "a risk that is high at both ends": _survey("valley", lambda a, b, c: 6 * a * a + b - 6.5, 10),
}


def chances_calls(data):
    return [arguments for arguments, _ in SURVEYS.values()]


def chances(results, data):
    # Saying q for a true p scores (q - p)² + p(1 - p) on average, so no luck of the classes enters.
    gains = {
        name: 1 - np.mean((q - p) ** 2) / p.var()
        for q, (name, (_, p)) in zip(results, SURVEYS.items(), strict=True)
    }
    scores = ", and ".join(f"{gain:.2f} for {name}" for name, gain in gains.items())
    return np.mean([gain >= LEAST_GAIN for gain in gains.values()]), (
        f"On a scale where the baseline's Brier score is 0 and the truth's is 1, it gets {scores}. "
        f"Each needed {LEAST_GAIN}. That takes a model that can bend, calibrated probabilities, "
        "and odds that are divided by one_in."
    )
