"""Reading sorted attribute lists with a cursor, as SLIQ and SPRINT both do.

As the cursor moves down a leaf's entries, each passes from the class histogram *above* to the
one *below*. Those two histograms score the cut at the cursor, by the same code that CART uses.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.models import Training
from course_lib.trees.columns import Columns
from course_lib.trees.criteria import Gini
from course_lib.trees.search import Scan, Splits
from course_lib.trees.steps import Steps
from course_lib.trees.subsets import good_enough


@dataclass(frozen=True)
class Lists:
    """An attribute list for each attribute. The arrays are shaped (attribute, entry)."""

    values: Floats
    rows: Ints
    classes: Ints | None = None  # SPRINT's entries carry their class; SLIQ's do not

    @classmethod
    def presorted(cls, training: Training, with_classes: bool = False) -> "Lists":
        """The only sorting of values that either algorithm does. Gaps come last."""
        columns, y = Columns.of(training), training.y
        rows = columns.ranks.argsort(axis=1, kind="stable")
        values = columns.cells.take(rows + np.arange(0, rows.size, len(y))[:, None])
        classes = y.astype(np.min_scalar_type(y.max())).take(rows) if with_classes else None
        return cls(values, rows, classes)

    def entries(self, attributes: slice) -> tuple[Floats, Ints]:
        """The values and classes of some of SPRINT's lists."""
        assert self.classes is not None
        return self.values[attributes], self.classes[attributes]

    def only(self, wanted: Bools) -> "Lists":
        """The entries of some rows, in the order that they had."""
        return self.take(wanted.take(self.rows).ravel().nonzero()[0])

    def take(self, entries: Ints) -> "Lists":
        """New lists from these entries, which are counted through all the lists end to end."""
        entries = entries.reshape(len(self.rows), -1)
        classes = None if self.classes is None else self.classes.take(entries)
        return Lists(self.values.take(entries), self.rows.take(entries), classes)


def by_leaf(leaves: Ints) -> Ints:
    """Each list's entries, leaf after leaf and otherwise in their order; as `Lists.take` wants."""
    order = leaves.argsort(axis=1, kind="stable")  # for small whole numbers, a counting sort
    order += np.arange(0, leaves.size, leaves.shape[1])[:, None]
    return order


class Cursor(Scan):
    """Every cut of some lists whose entries lie leaf after leaf, and then in order of value."""

    def __init__(
        self,
        values: Floats,  # (attribute, entry)
        classes: Ints,
        sizes: Ints,  # (leaf,)
        categorical: Bools,  # (attribute,)
        criterion: Gini,
        min_samples_leaf: int,
    ) -> None:
        n_lists, n_entries = values.shape
        ends = (np.arange(0, values.size, n_entries)[:, None] + np.add.accumulate(sizes)).ravel()
        has_gaps = bool(np.count_nonzero(np.isnan(values.take(ends - 1))))
        # The cursor halts only where the value changes, or a leaf's entries end.
        flat, halts = values.ravel(), np.ones(values.size + 1, dtype=bool)
        np.not_equal(flat[1:], flat[:-1], out=halts[1:-1])
        if has_gaps:
            halts[1:-1] &= ~np.isnan(flat[:-1])
        halts[ends] = True
        self.halts = halts.nonzero()[0]

        attribute = np.arange(n_lists).repeat(len(sizes))
        steps = Steps(
            self._passing(classes.ravel(), criterion.n_classes, count_rows=min_samples_leaf > 1),
            stops=self.halts.searchsorted(ends),
            attribute=attribute,
            categorical=categorical[attribute] if np.count_nonzero(categorical) else None,
            has_gaps=has_gaps,
            values=flat,
            keys=self.halts[:-1].copy(),
            shift=attribute * 0,
        )
        super().__init__(steps, criterion, min_samples_leaf)

    def _passing(self, classes: Ints, n_classes: int, count_rows: bool) -> Ints:
        """What passes from above to below at each halt: all the rows, then each later class."""
        lengths = self.halts[1:] - self.halts[:-1]
        cells = np.arange(len(lengths)).repeat(lengths)
        cells += classes * np.intp(len(lengths))
        sums = np.bincount(cells, minlength=(n_classes + count_rows) * len(lengths))
        sums = sums.reshape(-1, len(lengths))
        sums[0] = lengths
        if count_rows:
            sums[-1] = lengths
        return sums

    def best_of_each_leaf(self, n_leaves: int) -> Splits:
        """A tie goes to the first attribute, then to the lowest threshold."""
        highest = np.maximum.reduceat(self.gains, self.starts).reshape(-1, n_leaves)
        enough = good_enough(np.maximum.reduce(highest))
        winners = (highest >= enough).argmax(axis=0) * n_leaves + np.arange(n_leaves)
        at_each_cut = enough[None].repeat(len(highest), axis=0).repeat(self.lengths)
        tied = (self.gains >= at_each_cut).nonzero()[0]
        return self.splits_after(tied[tied.searchsorted(self.starts[winners])])
