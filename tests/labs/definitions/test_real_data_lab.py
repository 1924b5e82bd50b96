"""Lab 14's sealed questions, answered honestly in several styles, and lazily."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from course_lib.labs.definitions.lab_14_real_data import MEANINGS
from tests.labs.helpers import IDS, sheet_of

LAB = "14-real-data"
MANY = [f"T{number}" for number in range(4)]
NUMBERS = ["fage", "mage", "weeks", "visits", "gained"]


def verdict(name, answer, student=IDS[0]):
    return sheet_of(LAB, student).check(name, {name: answer})


def singles_and_a_crowd(rows, singles):
    row = np.arange(rows)
    return pd.DataFrame({"category": np.minimum(row, singles), "class": row % 2})


def by_trial(auc):
    """Random categories and coin tosses, with more and more categories until the leak is right."""
    random = np.random.default_rng(0)
    y, spots = pd.Series(random.integers(0, 2, 600)), random.uniform(size=600)
    for categories in range(50, 3000, 5):
        category = (spots * categories).astype(int)
        if abs(roc_auc_score(y, y.groupby(category).transform("mean")) - auc) < 0.005:
            break
    return {"category": category, "class": y}


def by_algebra(auc):
    return singles_and_a_crowd(400, round(400 * (1 - (2 - 2 * auc) ** 0.5)))


@pytest.mark.parametrize("student", IDS)
@pytest.mark.parametrize("build", [by_algebra, pytest.param(by_trial, marks=pytest.mark.slow)])
def test_a_table_with_the_students_own_leak_earns_the_marks(build, student):
    found = verdict("leaky_table", build(sheet_of(LAB, student).data["leaky_auc"]), student)
    assert found.earned == 2, found.message


def test_a_friends_table_a_total_leak_and_a_real_signal_earn_nothing():
    auc, row = sheet_of(LAB, IDS[0]).data["leaky_auc"], np.arange(1000)
    signal = {"category": np.where(row < 1000 * auc, row % 2, 1 - row % 2), "class": row % 2}
    one_class = {"category": row, "class": 0 * row}
    tables = [by_algebra(auc - 0.01), singles_and_a_crowd(300, 300), signal, one_class]
    assert [verdict("leaky_table", table).earned for table in tables] == [0, 0, 0, 0]


def solution(student, model, numbers=NUMBERS, words=("habit",), codes=False, unknown="ignore"):
    names = {meaning: name for name, meaning in MEANINGS.items()}
    codebook = sheet_of(LAB, student).data["codebook"]

    def tidy(table):
        table = table.rename(columns=lambda field: names[codebook[field]])
        return table if codes else table.replace({"weeks": {999: np.nan, 9999: np.nan}})

    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown=unknown, sparse_output=False), list(words)),
    )
    whole = make_pipeline(prepare, model)
    return lambda X, y, X_new: whole.fit(tidy(X), y).predict_proba(tidy(X_new))[:, 1]


LOGISTIC = LogisticRegression()
STYLES = {
    "every column": (2, {"model": LOGISTIC, "words": ["sex", "habit", "marital"]}),
    "weighted": (2, {"model": LogisticRegression(class_weight="balanced")}),
    "forest": (2, {"model": RandomForestClassifier(30, min_samples_leaf=5, random_state=0)}),
    "boosting": (2, {"model": HistGradientBoostingClassifier(max_iter=20, max_depth=2)}),
    "with the id": (1, {"model": LOGISTIC, "numbers": [*NUMBERS, "id"]}),
    "with the weight": (0, {"model": LOGISTIC, "numbers": [*NUMBERS, "weight"]}),
    "codes left in": (0, {"model": LOGISTIC, "codes": True}),
    "no weeks": (0, {"model": LOGISTIC, "numbers": ["mage", "visits", "gained"]}),
    "no new categories": (0, {"model": LOGISTIC, "unknown": "error"}),
}


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_only_a_sound_model_of_the_register_earns_full_marks(style):
    marks, settings = STYLES[style]
    for student in MANY:
        found = verdict("risk", solution(student, **settings), student)
        assert found.earned == marks, found.message


def test_a_friends_fields_or_a_constant_earn_nothing():
    assert verdict("risk", solution(IDS[1], LOGISTIC)).earned == 0
    assert verdict("risk", lambda X, y, X_new: [y.mean()] * len(X_new)).earned == 0


def test_a_model_that_has_seen_the_whole_register_is_reported():
    data = sheet_of(LAB, IDS[0]).data
    forest = solution(IDS[0], RandomForestClassifier(10, random_state=0))
    found = verdict("risk", lambda X, y, X_new: forest(data["register"], data["low"], X_new))
    assert (found.earned, bool(found.doubt)) == (0, True)
