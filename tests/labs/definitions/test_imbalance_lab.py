"""Lab 15's sealed questions, answered honestly in several styles, and lazily."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    AdaBoostClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from tests.labs.helpers import IDS, sheet_of

LAB = "15-imbalance-and-calibration"


def verdict(name, answer, student=IDS[0]):
    return sheet_of(LAB, student).check(name, {name: answer})


def counts(positives, recall, precision):
    tp = round(recall * positives)
    fp = round(tp * (1 - precision) / precision)
    return [tp, fp, positives - tp, 10_000 - positives - fp]


def two_groups(first, recall, precision, ratio):
    odds = ratio * first / (10_000 - first)
    return [counts(n, recall, precision) for n in (first, round(10_000 * odds / (1 + odds)))]


@pytest.mark.parametrize("first", [300, 400, 500])
def test_groups_whose_odds_are_in_the_students_ratio_earn_the_marks(first):
    for student in (f"T{number}" for number in range(30)):
        table = two_groups(first, **sheet_of(LAB, student).data["wanted"])
        found = verdict("unequal_table", table, student)
        assert found.earned == 2, found.message


def test_other_tables_earn_nothing():
    wanted = sheet_of(LAB, IDS[0]).data["wanted"]
    changes = [("recall", 0.05), ("precision", 0.05), ("ratio", 0.1)]
    tables = [two_groups(500, **wanted | {name: wanted[name] + by}) for name, by in changes]
    right = two_groups(500, **wanted)
    tables += [right[::-1], [right[0]] * 2, np.divide(right, 2)]
    assert [verdict("unequal_table", table).earned for table in tables] == [0] * 6


def odds_divided(q, one_in):
    return q / (q + one_in * (1 - q))


def corrected(model, correct=odds_divided):
    return lambda X, y, one_in, X_new: correct(model.fit(X, y).predict_proba(X_new)[:, 1], one_in)


def by_weights(X, y, one_in, X_new):
    model = LogisticRegression(class_weight={0: one_in, 1: 1})
    return curved(model).fit(X, y).predict_proba(X_new)[:, 1]


def curved(model):
    return make_pipeline(StandardScaler(), PolynomialFeatures(), model)


def calibrated(model, method="sigmoid"):
    return CalibratedClassifierCV(model, method=method, cv=3, ensemble=False)


STUMPS = AdaBoostClassifier(n_estimators=30, random_state=0)
STYLES = {
    "weights": (2, by_weights),
    "boosting": (2, corrected(HistGradientBoostingClassifier(max_iter=50, max_depth=2))),
    "forest": (2, corrected(RandomForestClassifier(40, min_samples_leaf=20, random_state=0))),
    "calibrated stumps": (2, corrected(calibrated(STUMPS))),
    "calibrated Bayes": (2, corrected(calibrated(GaussianNB()))),
    "a straight line": (1, corrected(make_pipeline(StandardScaler(), LogisticRegression()))),
    "raw stumps": (0, corrected(STUMPS)),
    "raw Bayes": (1, corrected(GaussianNB())),
    "sampling ignored": (0, corrected(curved(LogisticRegression()), lambda q, _: q)),
    "the prevalence": (0, corrected(DummyClassifier())),
}


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_only_true_probabilities_earn_full_marks(style):
    marks, chances = STYLES[style]
    found = verdict("chances", chances)
    assert found.earned == marks, found.message
