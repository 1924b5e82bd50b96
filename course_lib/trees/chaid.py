"""CHAID (Kass, 1980): merge like values, then split on the most significant attribute."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.arrays import TIE, Bools, Floats, Ints
from course_lib.errors import check_choice, check_number, check_whole
from course_lib.models import Training
from course_lib.trees.branching import Choice
from course_lib.trees.chi_square import (
    Scale,
    bonferroni_multiplier,
    chi_square,
    chi_square_of_two,
    expected_counts,
    log_p_value,
    p_value,
)
from course_lib.trees.lists import distinct
from course_lib.trees.merging import MOST_GROUPS, NEVER, Merger, first_groups
from course_lib.trees.node import Condition, Node
from course_lib.trees.skeleton import SkeletonTree, Stop, Trial, table_of
from course_lib.trees.tally import Level, Tables, highest
from course_lib.trees.tree import LEAF, spans
from course_lib.trees.values import Values

Group = tuple[int, ...]
"""Some lines of an attribute's table."""

SCALES: tuple[Scale, ...] = ("nominal", "ordinal", "floating")

BANDS = np.array([1, 12, 24])
"""Tables are batched by their number of lines. One line has nothing to merge."""


@dataclass(frozen=True)
class Merged:
    """A level's tables once they are merged. But for `group`, each is (node, attribute)."""

    group: Ints  # (line,)
    n_groups: Ints
    smallest: Floats  # the size of the smallest group
    chi_square: Floats
    dof: Ints


@dataclass(frozen=True)
class PairTest:
    """Do two groups differ in their classes?"""

    groups: tuple[Group, Group]
    counts: Floats  # (2, class)
    chi_square: float
    dof: int
    p: float


@dataclass(frozen=True)
class Round:
    """The groups at one stage, and the test of each pair that may merge."""

    groups: tuple[Group, ...]
    pairs: tuple[PairTest, ...]
    merged: PairTest | None  # None in the last round
    too_small: bool  # merged because a group has too few rows, although the two differ


@dataclass(frozen=True)
class ChiTrial(Trial):
    """An attribute's merges at a node, and the test of the groups that are left."""

    scale: Scale
    rounds: tuple[Round, ...]
    group_counts: Floats  # (group, class), for the groups of the last round
    expected: Floats
    chi_square: float
    dof: int
    p: float
    multiplier: int  # 1 without the Bonferroni correction
    adjusted_p: float  # p × multiplier, and at most 1
    limits: tuple[float, ...] | None  # a number's bins: line i is limits[i] < x ≤ limits[i + 1]

    def condition(self, group: Group) -> Condition:
        """What the rows of a group have in common. Its `.text` is a label."""
        known = [line for line in group if self.values[line] is not None]
        gap = len(known) < len(group)
        if self.limits is None or not known:
            return Condition(self.attribute, tuple(self.values[line] for line in known), gap=gap)
        low, high = self.limits[known[0]], self.limits[known[-1] + 1]
        return Condition(self.attribute, None, low, high, gap)


class CHAID(SkeletonTree[ChiTrial]):
    """A tree that splits only where a chi-square test is significant, so it needs no pruning.

    Any two values of a text column may merge. Of an ordered category, or of a number (first put
    in `max_bins` bins of about equal size), only neighbours may. Gaps are one more value, which
    may merge with any. Two groups merge while their p is above `alpha_merge`, and a node splits
    if the best adjusted p is at most `alpha_split`.
    """

    def __init__(
        self,
        alpha_merge: float = 0.05,
        alpha_split: float = 0.05,
        bonferroni: bool = True,
        max_bins: int = 10,
        min_samples_leaf: int = 1,
        max_depth: int | None = None,
    ) -> None:
        self.alpha_merge = alpha_merge
        self.alpha_split = alpha_split
        self.bonferroni = bonferroni
        self.max_bins = max_bins
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth

    def _fit(self, training: Training) -> None:
        check_number("alpha_merge", self.alpha_merge, 0, 1, above=True)
        check_number("alpha_split", self.alpha_split, 0, 1, above=True)
        check_choice("bonferroni", self.bonferroni, [True, False])
        check_whole("max_bins", self.max_bins, least=2)
        check_whole("min_samples_leaf", self.min_samples_leaf)
        super()._fit(training)

    def _split_rule(self, level: Level) -> Choice:
        tables = Tables(level)
        merged = self._merge(tables)
        best = self._most_significant(merged, self._log_adjusted_p(tables, merged))
        return Choice(tables, best, groups=merged.group)

    def _most_significant(self, merged: Merged, log_p: Floats) -> Ints:
        significant = np.minimum(log_p, 0) <= math.log(self.alpha_split)
        return highest(-log_p, among=significant & self._usable(merged))

    def _merge(self, tables: Tables) -> Merged:
        group, n_tables = np.zeros(len(tables), dtype=np.intp), tables.n_lines.size
        n_groups, dof = np.ones(n_tables, dtype=np.intp), np.zeros(n_tables, dtype=np.intp)
        smallest, statistic = np.zeros((2, n_tables))
        for some, lines, (table, start), merger in _mergers(tables):
            for _ in merger.merges(self.alpha_merge, self.min_samples_leaf):
                pass
            left = merger.size > 0
            group[lines] = (left.cumsum(axis=1) - 1)[table, merger.group[table, start]]
            n_groups[some] = merger.n_groups
            smallest[some] = np.where(left, merger.size, np.inf).min(axis=1)
            statistic[some], dof[some] = chi_square(merger.counts.transpose(1, 2, 0))
        shape = tables.shape
        return Merged(
            group,
            n_groups.reshape(shape),
            smallest.reshape(shape),
            statistic.reshape(shape),
            dof.reshape(shape),
        )

    def _usable(self, merged: Merged) -> Bools:
        return (merged.n_groups > 1) & (merged.smallest >= self.min_samples_leaf)

    def _multiplier(self, n_values: int, n_groups: int, scale: int) -> int:
        return bonferroni_multiplier(n_values, n_groups, SCALES[scale]) if self.bonferroni else 1

    def _log_adjusted_p(self, tables: Tables, merged: Merged) -> Floats:
        """ln (p × multiplier). Most tables share their multiplier with many others."""
        cases = (tables.n_lines, merged.n_groups, _scales(tables))
        shape = int(tables.n_lines.max()) + 1, MOST_GROUPS + 2, len(SCALES)
        kinds, kind = distinct(np.ravel_multi_index(cases, shape).ravel(), math.prod(shape))
        each = (numbers.tolist() for numbers in np.unravel_index(kinds, shape))
        logs = np.array([math.log(times) for times in map(self._multiplier, *each)])
        return log_p_value(merged.chi_square, merged.dof) + logs[kind].reshape(tables.shape)

    def _values(self, training: Training) -> Values:
        return Values.of(training).binned(~training.schema.categorical, self.max_bins)

    def _trials(self, tables: Tables, node: Node) -> tuple[list[ChiTrial], Stop | None]:
        merged = self._merge(tables)
        adjusted = self._log_adjusted_p(tables, merged)
        best = self._most_significant(merged, adjusted)[0]
        usable, log_p = self._usable(merged)[0], adjusted[0]
        scales = _scales(tables)[0].tolist()
        trials = []
        for j, attribute in enumerate(self.schema_.attributes):
            name, values, counts = table_of(tables, j)
            rounds = tuple(self._rounds(tables, j))
            groups = np.array([counts[list(group)].sum(axis=0) for group in rounds[-1].groups])
            tops = tables.cells(tables.lines(j))
            limits = (-math.inf, *tops[~np.isnan(tops)][:-1].tolist(), math.inf)
            trials.append(
                ChiTrial(
                    name,
                    values,
                    counts,
                    usable=bool(usable[j]),
                    best=bool(best != LEAF and usable[j] and log_p[j] <= log_p[best] + TIE),
                    scale=SCALES[scales[j]],
                    rounds=rounds,
                    group_counts=groups,
                    expected=expected_counts(groups),
                    chi_square=float(merged.chi_square[0, j]),
                    dof=int(merged.dof[0, j]),
                    p=float(p_value(merged.chi_square, merged.dof)[0, j]),
                    multiplier=self._multiplier(len(values), len(groups), scales[j]),
                    adjusted_p=math.exp(min(log_p[j], 0)),
                    limits=limits if attribute.numeric else None,
                )
            )
        if best != LEAF:
            return trials, None
        if not tables.varies.any():
            return trials, "identical"
        return trials, "not_significant" if usable.any() else "too_few_rows"

    def _rounds(self, tables: Tables, attribute: int) -> Iterator[Round]:
        _, (_, start), merger = _merger(tables, np.array([attribute]))
        for _, slot, alike in merger.merges(self.alpha_merge, self.min_samples_leaf):
            yield _round(merger, start, int(slot[0]), too_small=not alike[0])
        yield _round(merger, start, None, too_small=False)


def _scales(tables: Tables) -> Ints:
    """Each table's position in SCALES."""
    columns = tables.level.training.schema.attributes
    ordered = np.array([column.numeric or column.ordered for column in columns])
    return ordered * (1 + (tables.gaps > 0))


def _mergers(tables: Tables) -> Iterator[tuple[Ints, Ints, tuple[Ints, Ints], Merger]]:
    """The level's tables in batches of like length, since each batch is padded to its longest."""
    n_lines = tables.n_lines.ravel()
    band = BANDS.searchsorted(n_lines)
    for number in np.bincount(band)[1:].nonzero()[0] + 1:
        alike = (band == number).nonzero()[0]
        batch = 1 + 2**20 // (min(n_lines[alike].max(), MOST_GROUPS) ** 2 * tables.counts.shape[1])
        for start in range(0, len(alike), batch):
            yield alike[start : start + batch], *_merger(tables, alike[start : start + batch])


def _merger(tables: Tables, some: Ints) -> tuple[Ints, tuple[Ints, Ints], Merger]:
    """The lines of some tables, the table and group that each starts in, and their merger."""
    first, n_lines, scale = (
        a.ravel()[some] for a in (tables.first, tables.n_lines, _scales(tables))
    )
    lines, table = spans(first, n_lines), np.arange(len(some)).repeat(n_lines)
    start, ordered, floating = lines - first[table], scale > 0, scale == 2
    for at in np.flatnonzero(n_lines > MOST_GROUPS):
        own = slice(*table.searchsorted([at, at + 1]))
        start[own] = first_groups(tables.counts[lines[own]], ordered[at], floating[at])
    width = start.max() + 1
    counts = np.empty((tables.counts.shape[1], len(some), width))
    slots = table * width + start
    for k, of_class in enumerate(tables.counts.T):
        counts[k] = np.bincount(slots, of_class[lines], len(some) * width).reshape(-1, width)
    return lines, (table, start), Merger(counts, ordered, floating)


def _round(merger: Merger, start: Ints, merged: int | None, too_small: bool) -> Round:
    now = merger.group[0, start]
    groups = {name: tuple(np.flatnonzero(now == name).tolist()) for name in np.unique(now).tolist()}
    slots = np.flatnonzero(merger.p[0] > NEVER)
    one, other = merger.pairs(slots * 0, slots)
    statistic, dof = chi_square_of_two(one, other)
    tests = {
        slot: PairTest(
            (groups[merger.first[slot]], groups[merger.second[0, slot]]),
            np.array([one[:, at], other[:, at]]),
            float(statistic[at]),
            int(dof[at]),
            float(merger.p[0, slot]),
        )
        for at, slot in enumerate(slots.tolist())
    }
    chosen = None if merged is None else tests[merged]
    return Round(tuple(groups.values()), tuple(tests.values()), chosen, too_small)
