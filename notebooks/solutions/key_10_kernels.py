"""The key of lab 10. Keep it from students."""

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from course_lib.frozen import Stream

# The first sign that a script holds decides.
SIGNS = [
    ("pd.concat", "test", "The search is fitted on the test rows too."),
    ("fit_transform", "units", "The scaled rows are thrown away, so the SVM gets the raw ones."),
    ("[-1]", "units", "The last step is taken without its scaler, and is given raw test rows."),
    ("y_train).score(X_test", "test", "The test rows choose γ, and then judge that choice."),
    ("y_train).score(X_train", "training", "Training accuracy chooses γ, and rewards memorising."),
    (
        "y_train).score(X_val",
        "training",
        "Each model is fitted on X_train, which holds X_val.",
    ),
    ("", "sound", "It scales inside each fit, and chooses γ on held-out training rows."),
]


def faults(answer, data):
    found = [next(sign[1:] for sign in SIGNS if sign[0] in script) for script in data.scripts]
    right = sum(given == fault for given, (fault, _) in zip(answer, found, strict=True))
    reasons = [f"Script {n} is '{fault}'. {why}" for n, (fault, why) in enumerate(found, start=1)]
    return {4: 1, 3: 0.5}.get(right, 0), f"{right} of 4 are right. {' '.join(reasons)}"


def awkward_table(table, data):
    X, y = table[["x1", "x2"]].to_numpy(), table["class"].to_numpy(str)
    if not 0.4 <= (y == "A").mean() <= 0.6:
        return False, "Each class must have at least 40% of the rows."
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    raw, scaled = (
        cross_val_score(model, X, y, cv=folds).mean()
        for model in (SVC(), make_pipeline(StandardScaler(), SVC()))
    )
    return raw <= 0.7 and scaled >= 0.9, (
        f"The accuracy is {raw:.3f} without the scaler (at most 0.7 was asked), and {scaled:.3f} "
        "with it (at least 0.9). Such a gap opens when a small attribute decides the class, and "
        "a large one, which is only noise, decides the distances."
    )


def _table(name, columns, is_a, training_rows):
    """The function's arguments, and the classes of 1,000 new rows. Each column has its own unit."""
    points = Stream("key of lab 10", name).uniform((training_rows + 1000, columns)) * 2 - 1
    X = pd.DataFrame(points * 30.0 ** (np.arange(columns) % 3)).add_prefix("x")
    y = pd.Series(np.where(is_a(*points.T), "A", "B"))
    return (X[:training_rows], y[:training_rows], X[training_rows:]), y[training_rows:]


# Each table's description, its rows, and the accuracy to reach.
TABLES = [
    ("narrow stripes", _table("stripes", 2, lambda a, b: np.sin(11 * (a + b)) > 0, 500), 0.75),
    ("a ball", _table("ball", 3, lambda a, b, c: a * a + b * b + c * c < 1, 300), 0.85),
    ("a slope in 20 attributes", _table("slope", 20, lambda *x: sum(x) > 0, 300), 0.8),
]


def classify_calls(data):
    return [arguments for _, (arguments, _), _ in TABLES]


def classify(results, data):
    passed, scores = 0, []
    for predicted, (name, (_, actual), least) in zip(results, TABLES, strict=True):
        accuracy = (predicted == actual).mean()
        passed += accuracy >= least
        scores.append(f"{accuracy:.3f} on {name} ({least} was needed)")
    return {3: 1, 2: 0.5}.get(passed, 0), (
        f"Its accuracy is {', '.join(scores)}. Every table needs a scaler. The stripes need a "
        "large γ and the slope a small one, which a search finds."
    )
