"""Each quicker way to a number, held to the plain one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from course_lib.trees import CART, CHAID, ID3
from course_lib.trees.chi_square import chi_square_of_two
from course_lib.trees.columns import Columns
from course_lib.trees.thresholds import average_entropy, average_gini
from course_lib.trees.values import Values

two_groups = arrays(np.intp, (2, 4), elements=st.integers(0, 3000)).filter(
    lambda counts: counts.sum(axis=1).all()
)
cells = st.sampled_from([st.integers(0, 9), st.integers(-3, 99), st.sampled_from([0, 0.5, np.nan])])
tables = cells.flatmap(lambda cell: arrays(float, (30, 3), elements=cell))


@given(two_groups, st.sampled_from([1, 1.0, 0.37]))
def test_the_rearranged_scores_are_the_weighted_impurities(whole, part):
    counts = whole * part
    sizes = counts.sum(axis=1)
    ginis = 1 - ((counts / sizes[:, None]) ** 2).sum(axis=1)
    entropies = stats.entropy(counts, base=2, axis=1)
    for score, plain in (average_gini, ginis), (average_entropy, entropies):
        assert score(counts[..., None])[0] == pytest.approx(np.average(plain, weights=sizes))


@given(two_groups)
def test_chi_square_of_two_groups_is_scipys(counts):
    expected = stats.chi2_contingency(counts[:, counts.any(axis=0)], correction=False)
    statistic, dof = chi_square_of_two(*counts.astype(float))
    assert (statistic, dof) == (pytest.approx(expected.statistic, abs=1e-9), expected.dof)


@given(tables)
def test_columns_are_ranked_alike_by_counting_and_by_sorting(X):
    columns = Columns(X, np.zeros(3, dtype=bool))
    values, ranks = zip(*(np.unique(column, return_inverse=True) for column in X.T), strict=True)
    np.testing.assert_array_equal(columns.values, np.concatenate(values))
    np.testing.assert_array_equal(columns.ranks, ranks)


@given(st.integers(0, 999), st.integers(2, 10), st.integers(20, 90))
def test_bins_end_at_the_quantiles(seed, n_bins, n_rows):
    X = np.random.default_rng(seed).normal(size=(n_rows, 2)).round(2)
    X[::7, 0] = np.nan
    training = CHAID(max_depth=0).fit(X, np.arange(n_rows) % 2).training_
    values = Values.of(training).binned(np.ones(2, dtype=bool), n_bins)
    for column, rounded in zip(X.T, values.cell[values.codes].T, strict=True):
        known = sorted(column[~np.isnan(column)])
        tops = [known[int(np.ceil(q * len(known) / n_bins)) - 1] for q in range(1, n_bins + 1)]
        expected = [min((top for top in tops if top >= cell), default=np.nan) for cell in column]
        np.testing.assert_array_equal(rounded, expected)


@pytest.mark.parametrize("model", [ID3(), CART()])
def test_many_rows_of_few_categories_are_predicted_as_they_are_a_few_at_a_time(model):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.choice(list("pqr"), 60), "b": rng.choice(["s", "t", None], 60)})
    model.fit(X, rng.integers(0, 3, 60))
    new = pd.DataFrame({name: rng.choice([*"pqrst", None], 200) for name in "ab"})
    apart = [model.predict_proba(new[start : start + 10]) for start in range(0, 200, 10)]
    np.testing.assert_array_equal(model.predict_proba(new), np.concatenate(apart))
