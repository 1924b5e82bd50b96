"""CHAID's merging: join the two groups that differ least, until all differ significantly."""

from collections.abc import Iterator

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.trees.chi_square import chi_square_of_two, p_value

MOST_GROUPS = 64
NEVER = -1.0
"""In place of a p-value: these two groups may not merge."""


class Merger:
    """Merges the groups of many tables at once. A group is named by its first member.

    Each pair that may merge has a slot, with its p-value. Slots are in the order of their pairs.
    """

    def __init__(self, counts: Floats, ordered: Bools, floating: Bools) -> None:
        """`counts` is (class, table, group), padded with zeros. A floating group comes last."""
        self.counts, self.size = counts, np.add.reduce(counts)
        n_tables, self.width = self.size.shape
        self.n_groups = np.add.reduce(self.size > 0, axis=1, dtype=np.intp)
        self.joined = np.arange(self.size.size)  # the group that each went into, over all tables
        # In an ordered table, each group's next neighbour; 0 if it has none.
        names = np.arange(self.width)
        n_in_line = (self.n_groups - floating) * ordered
        self.following = ((names + 1) * (names + 1 < n_in_line[:, None])).ravel()

        a, b = np.less.outer(names, names).nonzero()
        in_line = b < n_in_line[:, None]
        may_merge = ((b == a + 1) | ~in_line) & (b < self.n_groups[:, None])
        slots = np.logical_or.reduce(may_merge).nonzero()[0]
        self.first, self.second = a[slots], b[slots][None].repeat(n_tables, axis=0)
        self.p = np.full(self.second.shape, NEVER)  # (table, slot)
        self._test(*_cells(may_merge.take(slots, axis=1)))

    def merges(self, alpha: float, least: int) -> Iterator[tuple[Ints, Ints, Bools]]:
        """Before each round: the tables, the slots to merge, and whether for being alike."""
        table = (self.n_groups > 2).nonzero()[0]
        while len(table):
            p = self.p.take(table, axis=0)
            highest = _highest(p)
            go_on = alike = highest > alpha
            if least > 1:  # once all differ, a group that is too small joins the one most like it
                small = (self.size[table] < least) | alike[:, None]
                second_is_small = np.take_along_axis(small, self.second[table], axis=1)
                p[~(small[:, self.first] | second_is_small)] = NEVER
                highest = _highest(p)
                go_on = highest > NEVER
            slot = (p >= (highest * (1 - 1e-9))[:, None]).argmax(axis=1)[go_on]
            if len(table := table[go_on]):
                yield table, slot, alike[go_on]
                self._merge(table, slot)
            table = table[self.n_groups[table] > 2]

    @property
    def group(self) -> Ints:
        """Where each first group is now: (table, group)."""
        group = self.joined
        for _ in range(self.width.bit_length()):  # follow one merge, then two more, then four, ...
            group = group[group]
        return group.reshape(self.size.shape) % self.width

    def pairs(self, table: Ints, slot: Ints) -> tuple[Floats, Floats]:
        """The counts of each pair's first group, and of its second: each (class, pair)."""
        counts, start = self.counts.reshape(len(self.counts), -1), table * self.width
        first, second = start + self.first[slot], start + self.second[table, slot]
        return counts.take(first, axis=1), counts.take(second, axis=1)

    def _merge(self, table: Ints, slot: Ints) -> None:
        a, b = self.first[slot], self.second[table, slot]
        # All the tables' groups end to end, since one index is much quicker than two.
        kept = table * self.width + a
        gone = kept + (b - a)
        for amounts in self.size.ravel(), *self.counts.reshape(len(self.counts), -1):
            amounts[kept] += amounts[gone]
            amounts[gone] = 0
        self.joined[gone] = kept
        self.n_groups[table] -= 1

        p, second, a, b = self.p.take(table, axis=0), self.second[table], a[:, None], b[:, None]
        p[(self.first == b) | (second == b)] = NEVER
        stale = ((self.first == a) | (second == a)) & (p > NEVER)
        self.p[table] = p
        # A group that takes in its neighbour gains that one's next neighbour, in the freed slot.
        took_next = self.following[kept] == b[:, 0]
        self.following[kept[took_next]] = self.following[gone[took_next]]
        heirs = (self.following[gone] * took_next).nonzero()[0]
        self.second[table[heirs], slot[heirs]] = self.following[kept[heirs]]
        stale[heirs, slot[heirs]] = True
        at, slots = _cells(stale)
        self._test(table[at], slots)

    def _test(self, table: Ints, slot: Ints) -> None:
        self.p[table, slot] = p_value(*chi_square_of_two(*self.pairs(table, slot)))


def _highest(p: Floats) -> Floats:
    """The highest of each row. NumPy is slow along a short last axis."""
    return np.asarray(np.maximum.reduce(p.T.copy()))


def _cells(marked: Bools) -> tuple[Ints, Ints]:
    """As `marked.nonzero()`, which is slow in two dimensions."""
    cells = marked.ravel().nonzero()[0]
    rows = cells // marked.shape[1]
    return rows, cells - rows * marked.shape[1]


def first_groups(counts: Floats, ordered: bool, floating: bool) -> Ints:
    """The group that each line of a very long table starts in; at most about `MOST_GROUPS`.

    Values with equal class shares would be merged first in any case. If that leaves too many,
    the shares are rounded ever more coarsely, since comparing every pair would take hours.
    """
    if ordered:
        return np.arange(len(counts)) * (MOST_GROUPS - 1) // (len(counts) - floating)
    shares = counts / counts.sum(axis=1, keepdims=True)
    for steps in 2**40, 64, 32, 16, 8, 4, 2, 1:
        rounded = np.rint(shares * steps) if steps > 1 else shares.argmax(axis=1, keepdims=True)
        order = np.lexsort(rounded.T)
        starts = np.append(True, (rounded[order[1:]] != rounded[order[:-1]]).any(axis=1))
        if starts.sum() <= MOST_GROUPS:
            break
    groups = np.empty(len(counts), dtype=np.intp)
    groups[order] = order[starts].argsort().argsort()[starts.cumsum() - 1]
    return groups
