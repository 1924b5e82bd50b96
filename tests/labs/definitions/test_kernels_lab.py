"""Lab 10's sealed questions, answered honestly in several styles, and lazily."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from course_lib.labs.definitions.lab_10_kernels import SCRIPTS
from course_lib.labs.keys import key_files
from tests.labs.helpers import IDS, sheet_of

LAB = "10-kernels"
GAMMAS = [0.01, 0.1, 1, 10]


def earned(name, answer, student=IDS[0]):
    return sheet_of(LAB, student).check(name, {name: answer}).earned


def scaled(**settings):
    return make_pipeline(StandardScaler(), SVC(**settings))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:X has feature names")
def test_the_key_names_the_fault_that_running_each_script_shows(monkeypatch):
    key, data = {}, sheet_of(LAB, IDS[0]).data
    exec(key_files(LAB)[0].read_text(encoding="utf-8"), key)
    scoring, seen, fit, score = [], {}, SVC.fit, SVC.score

    def fitting(model, X, y):
        seen[id(model)] = set(y.index), model
        return fit(model, X, y)

    def judging(model, X, y, **_):
        scoring.append((seen[id(model)][0], set(y.index), np.abs(np.asarray(X)).max()))
        return score(model, X, y)

    monkeypatch.setattr(SVC, "fit", fitting)
    monkeypatch.setattr(SVC, "score", judging)
    faults = []
    for script in SCRIPTS:
        scoring.clear()
        exec(script, globals() | data | {"gammas": [0.03], "pd": pd})
        *choosing, (_, test_rows, largest) = scoring
        signs = {
            "units": largest > 100,
            "test": any(rows & test_rows for _, rows, _ in choosing),
            "training": any(rows <= fitted for fitted, rows, _ in choosing),
        }
        (fault,) = [name for name in signs if signs[name]] or ["sound"]
        assert key["faults"]([fault] * 4, SimpleNamespace(scripts=[script] * 4))[0] == 1, script
        faults.append(fault)
    assert set(Counter(faults).values()) == {2}


@pytest.mark.parametrize("word", ["sound", "units", "training", "test"])
def test_one_word_for_every_script_earns_nothing(word):
    assert [earned("faults", [word] * 4, student) for student in IDS] == [0, 0, 0]


ROWS = np.arange(60)
LETTERS = np.where(ROWS % 2, "A", "B")
NOISE = np.random.default_rng(0).normal(size=60)


@pytest.mark.parametrize(
    ("x1", "x2", "classes", "marks"),
    [
        (ROWS % 2, 100 * ROWS, LETTERS, 2),
        (2e5 * NOISE, 20 + ROWS % 2 + NOISE[::-1] / 9, LETTERS, 2),
        (ROWS % 2, NOISE, LETTERS, 0),  # easy without the scaler
        (NOISE, 100 * ROWS, LETTERS, 0),  # hard even with it
        (0 * ROWS, 0 * ROWS, LETTERS, 0),
        (ROWS, ROWS, ["A"] * 60, 0),
    ],
)
def test_only_a_table_that_needs_the_scaler_is_awkward(x1, x2, classes, marks):
    assert earned("awkward_table", {"x1": x1, "x2": x2, "class": classes}) == marks


def by_a_model(model):
    return lambda X, y, X_new: model.fit(X, y).predict(X_new)


def by_one_split(X, y, X_new):
    X_fit, X_val, y_fit, y_val = train_test_split(X, y, random_state=1)
    models = [scaled(gamma=gamma, C=10).fit(X_fit, y_fit) for gamma in GAMMAS]
    return list(max(models, key=lambda model: model.score(X_val, y_val)).predict(X_new))


def by_training_accuracy(X, y, X_new):
    models = [scaled(gamma=gamma, C=10).fit(X, y) for gamma in GAMMAS[::-1]]
    return max(models, key=lambda model: model.score(X, y)).predict(X_new)


WIDE = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": np.logspace(-2, 2, 9)}
HONEST = {
    "gamma alone": by_a_model(GridSearchCV(scaled(), {"svc__gamma": GAMMAS})),
    "wide grid": by_a_model(GridSearchCV(make_pipeline(MinMaxScaler(), SVC()), WIDE)),
    "random": by_a_model(RandomizedSearchCV(scaled(), WIDE, n_iter=20, random_state=0)),
    "one split": by_one_split,
}
LAZY = {
    "defaults": by_a_model(scaled()),
    "one large gamma": by_a_model(scaled(gamma=10, C=10)),
    "one middling gamma": by_a_model(scaled(gamma=1, C=100)),
    "no scaler": by_a_model(GridSearchCV(SVC(), {"gamma": GAMMAS})),
    "training accuracy": by_training_accuracy,
    "one class": lambda X, y, X_new: ["A"] * len(X_new),
}


@pytest.mark.slow
@pytest.mark.parametrize("style", HONEST | LAZY)
def test_only_a_classifier_that_tunes_itself_honestly_earns_full_marks(style):
    verdict = sheet_of(LAB, IDS[0]).check("classify", {"classify": (HONEST | LAZY)[style]})
    assert (verdict.earned == 2) == (style in HONEST), verdict.message
