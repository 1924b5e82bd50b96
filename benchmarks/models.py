"""Fit plus predict for every model, beside scikit-learn, LightGBM and Weka's J48.

Each model counts once in a geometric mean, however many cases it has.
"""

import sys
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, scale

from benchmarks import _bare_tree, _tables, _weka
from benchmarks._model_cases import lab_case, slider_case
from benchmarks._peers import ENSEMBLES, FOREST, ID3, LOGISTIC, REGRESSORS, TREES, Pair, svm, tree
from benchmarks._tables import GRID, Data, class_tables
from benchmarks.harness import Case, Elapsed, Suite
from course_lib import datasets
from course_lib.bayes import MultinomialNaiveBayes, NaiveBayes
from course_lib.ensembles import GradientBoosting
from course_lib.trees import C45, CART

GAUSSIAN = Pair(NaiveBayes(var_smoothing=1e-9), GaussianNB(), "Gaussian")
MULTINOMIAL = Pair(MultinomialNaiveBayes(), MultinomialNB())


def suites() -> Iterator[Suite]:
    # On unscaled tables, scikit-learn's logistic regression stops at its step limit.
    warnings.simplefilter("ignore", ConvergenceWarning)
    yield Suite("Models, 300 rows and a 200 x 200 grid", "scikit-learn", slider_cases(), 3, 1)
    yield Suite("The limit for one tree at slider size", "scikit-learn", [_bare_case()])
    yield Suite("Models, 500 to 30,000 rows", "scikit-learn", lab_cases(), 2, 0.7)

    title = "100 rounds of depth 3: every threshold, beside the 255 bins of"
    binned = HistGradientBoostingClassifier(max_depth=3, early_stopping=False)
    yield Suite(f"{title} HistGradientBoosting", "HistGradientBoosting", boosting_cases(binned))
    if find_spec("lightgbm"):
        from lightgbm import LGBMClassifier

        light = LGBMClassifier(max_depth=3, num_leaves=8, n_jobs=1, verbose=-1)
        yield Suite(f"{title} LightGBM", "LightGBM", boosting_cases(light))
    else:
        print("Install lightgbm to time it too.", file=sys.stderr)

    if _weka.JAR.exists():
        yield Suite("C45 beside J48: the fit alone, in a fresh Java", "J48", weka_cases())
    else:
        print("Set WEKA_JAR to the path of weka.jar to time J48 too.", file=sys.stderr)


def slider_cases() -> Iterator[Case]:
    X, y = moons = _tables.points(datasets.moons(3000, 0.3))
    blobs = _tables.points(datasets.blobs(3000, classes=3))
    for pair in [LOGISTIC, *TREES, *ENSEMBLES, GAUSSIAN]:
        yield slider_case(pair, "moons", moons)
    yield slider_case(LOGISTIC, "three blobs", blobs)
    for pair in REGRESSORS:
        yield slider_case(pair, "a wave over moons", (X, np.sin(2 * X[:, 0]) + X[:, 1] + y))
    for pair in svm("linear"), svm("poly"), svm("rbf"), svm("rbf", C=100):
        yield slider_case(pair, "moons", moons)
        yield slider_case(pair, "three blobs", blobs)

    # These two take no measurements, so they get the same points as whole numbers.
    for pair, n_codes in (ID3, 10), (MULTINOMIAL, 200):
        edges = np.linspace(-2, 2, n_codes + 1)[1:-1]
        title, data = f"moons in {n_codes} steps", (edges.searchsorted(X), y)
        yield slider_case(pair, title, data, edges.searchsorted(GRID))


def lab_cases() -> Iterator[Case]:
    tables = class_tables()
    for pair in [LOGISTIC, *TREES, *ENSEMBLES]:
        yield from _on_each(pair, tables)
    for pair in REGRESSORS:
        yield from _on_each(pair, _tables.number_tables())
    yield from _on_each(ID3, _tables.text_tables())
    counts, labels = _tables.word_counts(n_rows=2000, n_words=2000)
    yield lab_case(FOREST, "word counts, 2,000 x 2,000", (counts.toarray(), labels))
    for title, (X, y) in tables.items():
        if "made-up" not in title:  # the peer's best case
            yield lab_case(LOGISTIC, f"standardised {title}", (scale(X), y))
    yield from _bayes_cases(tables)
    yield from _svm_cases(tables)


def boosting_cases(peer: Any) -> Iterator[Case]:
    yield from _on_each(Pair(GradientBoosting(), peer), class_tables())


def weka_cases() -> Iterator[Case]:
    with TemporaryDirectory() as folder:
        for title, (X, y) in class_tables().items():
            yield _weka_case(title, pd.DataFrame(X), y, Path(folder) / "table.arff")


def _bare_case() -> Case:
    """A stripped-down fit, with CART's prediction of the grid, beside scikit-learn's whole job."""
    whole = slider_case(Pair(CART(), tree()), "moons", _tables.points(datasets.moons(3000, 0.3)))
    job: Any = whole.ours
    model = job.model.fit(job.X, job.y)

    def bare() -> object:
        return _bare_tree.count_nodes(job.X, job.y), model.predict(GRID)

    note = f"{_bare_tree.count_nodes(job.X, job.y)} nodes; CART has {len(model.tree_)}"
    return Case("The barest NumPy tree, moons", bare, whole.peer, most_rounds=60, note=note)


def _on_each(pair: Pair, tables: dict[str, Data]) -> Iterator[Case]:
    return (lab_case(pair, title, data) for title, data in tables.items())


def _bayes_cases(tables: dict[str, Data]) -> Iterator[Case]:
    """scikit-learn has no one model for a mixed table, so each kind of column is timed apart."""
    numeric = {t: data for t, data in tables.items() if "mixed" not in t and "text" not in t}
    yield from _on_each(GAUSSIAN, numeric)
    categorical = make_pipeline(OrdinalEncoder(), CategoricalNB())
    yield from _on_each(Pair(NaiveBayes(), categorical, "categorical"), _tables.text_tables())
    yield lab_case(MULTINOMIAL, "messages as sparse counts", _tables.word_counts())
    sms, counting = datasets.sms_spam(), make_pipeline(CountVectorizer(), MultinomialNB())
    messages = sms["message"], sms["class"]
    yield lab_case(MULTINOMIAL._replace(peer=counting), "messages as text", messages)


def _svm_cases(tables: dict[str, Data]) -> Iterator[Case]:
    smaller = {title: data for title, data in tables.items() if len(data[1]) <= 5000}
    for kernel in "linear", "poly", "rbf":
        yield from _on_each(svm(kernel, standardise=True), smaller)
    yield lab_case(svm("rbf", 100, True), "made-up numeric, 2,000 x 14", _tables.numeric(2000))
    title = "made-up numeric, 30,000 x 14"
    for kernel in "linear", "rbf":
        yield lab_case(svm(kernel, standardise=True), title, tables[title])


def _weka_case(title: str, X: pd.DataFrame, y: Any, arff: Path) -> Case:
    """Java's start and the reading of the file are not counted."""
    model, reports = C45(), []
    _weka.write_arff(X.assign(outcome=y), arff)

    def j48() -> Elapsed:
        reports.append(_weka.j48(arff))
        return Elapsed(max(_weka.fit_seconds(reports[-1]), 0.01))  # it reports hundredths

    def note() -> str:
        return "the same tree" if _weka.same_tree(model, reports[-1]) else "the trees differ"

    return Case(f"C45, {title}", lambda: model.fit(X, y), j48, 1, warm_ups=0, note=note)
