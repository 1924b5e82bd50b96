"""The project, done honestly in several styles, and done lazily or with a leak."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, make_scorer
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
    cross_val_predict,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from course_lib import CourseError, datasets
from course_lib.frozen import Stream
from course_lib.labs import feedback
from course_lib.labs.definitions.lab_16_project import project
from course_lib.labs.keys import key_files
from course_lib.labs.sheet import find_lab
from tests.labs.helpers import IDS, sheet_of

LAB = "16-project"
TABLE, HIDDEN = pd.read_csv(datasets.path("compute_jobs")), pd.read_csv(key_files(LAB)[1])
X, y = TABLE.drop(columns="slow"), TABLE["slow"]
ONE_HOT = OneHotEncoder(handle_unknown="ignore", sparse_output=False)


def cost(actual, predicted):
    return (confusion_matrix(actual, predicted) * [[0, 1], [5, 0]]).sum() / len(actual)


def piped(model, encoder=ONE_HOT):
    prepare = make_column_transformer((encoder, ["protocol", "day"]), remainder=StandardScaler())
    return make_pipeline(prepare, model)


def at_break_even(model):
    return FixedThresholdClassifier(model, threshold=1 / 6, response_method="predict_proba")


def verdicts(decide, estimate):
    answers = {"decide": decide, "promise": lambda rows: (estimate, decide(rows))}
    return [sheet_of(LAB, IDS[0]).check(name, answers) for name in answers]


def marks(decide, estimate):
    return [verdict.earned for verdict in verdicts(decide, estimate)]


def honest(seed):
    scorer = make_scorer(cost, greater_is_better=False)
    boosting = HistGradientBoostingClassifier(random_state=seed)
    weighted = clone(boosting).set_params(class_weight={0: 1, 1: 5})
    return {
        "boosting": at_break_even(piped(boosting)),
        "forest": at_break_even(piped(RandomForestClassifier(200, random_state=seed))),
        "old boosting": at_break_even(
            piped(GradientBoostingClassifier(max_depth=4, random_state=seed), OrdinalEncoder())
        ),
        "tuned threshold": TunedThresholdClassifierCV(piped(boosting), scoring=scorer, cv=3),
        "class weights": piped(
            GridSearchCV(weighted, {"max_leaf_nodes": [8, 31]}, scoring=scorer, cv=3)
        ),
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("style", honest(0))
def test_honest_work_earns_full_marks(style, seed):
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=seed)
    model = honest(seed)[style]
    estimate = cost(y_test, model.fit(X_train, y_train).predict(X_test))
    found = verdicts(model.fit(X, y).predict, estimate)
    assert [(v.earned, v.doubt) for v in found] == [(6, ""), (2, "")], found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "most"),
    [
        (piped(HistGradientBoostingClassifier()), 5),  # the costs are ignored
        (piped(RandomForestClassifier(random_state=0)), 4),
        (piped(LogisticRegression()), 2),
        (at_break_even(piped(LogisticRegression())), 3),  # nothing else is tried
    ],
)
def test_lazy_work_does_not(model, most):
    assert 0 < marks(model.fit(X, y).predict, 0)[0] <= most


@pytest.mark.slow
@pytest.mark.parametrize("style", ["boosting", "forest"])
def test_a_promise_from_leaked_rows_is_broken(style):
    model = honest(0)[style]
    # Slow jobs are copied before the folds are dealt, so copies of held-out rows are trained on.
    copied = pd.concat([TABLE, *[TABLE[y == 1]] * 3]).sample(frac=1, random_state=0)
    guesses = cross_val_predict(model, copied[X.columns], copied["slow"], cv=3)
    leaky = cost(copied["slow"], guesses)
    model.fit(X, y)
    for estimate in (leaky, cost(y, model.predict(X))):
        assert marks(model.predict, estimate) == [6, 0], verdicts(model.predict, estimate)


@pytest.mark.parametrize(("always", "estimate"), [(0, 0.89), (1, 0.82)])
def test_no_model_earns_nothing_even_with_a_true_promise(always, estimate):
    assert marks(lambda rows: np.full(len(rows), always), estimate) == [0, 0]


def test_a_model_that_knows_the_hidden_classes_is_pointed_out():
    decided, _ = verdicts(lambda rows: HIDDEN["slow"], 0)
    assert "may hold the hidden rows' classes" in decided.doubt


def test_students_get_neither_a_hidden_row_nor_a_hidden_class():
    assert (len(TABLE), len(HIDDEN), len(TABLE.merge(HIDDEN))) == (2500, 1831, 0)
    for question in sheet_of(LAB, IDS[0]).sealed:
        assert [list(rows) for (rows,) in question.calls] == [list(X)]


def test_a_function_that_fails_only_on_a_few_rows_is_warned_of_but_not_marked_down():
    forest = at_break_even(RandomForestClassifier(random_state=0)).fit(pd.get_dummies(X), y)
    answers = {"decide": lambda rows: forest.predict(pd.get_dummies(rows))}
    sheet = find_lab(LAB).sheet(IDS[0])
    checks = [sheet.check(question.name, answers) for question in sheet.questions]
    said = repr(feedback.checked([sheet.check("decide", answers)]))
    assert said.startswith("decide: failed a trial. It stops with an error. Marking calls it on")
    assert "? of 6" in repr(feedback.summary(sheet, checks, IDS[0], set()))
    assert marks(answers["decide"], 0)[0] == 6


def test_the_last_column_must_hold_two_classes():
    with pytest.raises(CourseError, match=r"'day', is the class\. It holds 'Fri', .* two values"):
        project(Stream(1), X, false_alarm=1, miss=5)
