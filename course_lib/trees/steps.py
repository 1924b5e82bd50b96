"""Adding up a level's rows by node, attribute and value, without sorting the values again."""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.trees.columns import Columns, Sparse
from course_lib.trees.criteria import AddUp
from course_lib.trees.lists import ClassList, distinct
from course_lib.trees.tree import spans

EVERY = slice(None)


@dataclass(slots=True)
class Steps:
    """The entries with the same node, attribute and value make a *step*.

    The steps of one node and attribute, in order of value with gaps last, make a *run*.
    """

    sums: Ints  # (sum, step): the criterion's; then, if leaves have a least size, the row count
    stops: Ints  # (run,): where each run's steps end
    attribute: Ints  # (run,)
    categorical: Bools | None  # (run,); None if no attribute is
    has_gaps: bool
    # Only the chosen cuts need their values. A step's is values[keys[step] + shift[run]].
    values: Floats
    keys: Ints
    shift: Ints


def tally(
    columns: Columns, attributes: Ints, entries: ClassList, add_up: AddUp, count_rows: bool
) -> Steps:
    """The steps of consecutive `attributes`, or of a row of them for each node, node by node."""
    # Give every possible (node, attribute, value) a number, in that order.
    of_each_node = (
        attributes if attributes.ndim == 2 else attributes[None].repeat(entries.n_nodes, 0)
    )
    attribute = of_each_node.ravel()
    sizes = columns.sizes[attribute]
    limits = np.add.accumulate(sizes)
    offsets, keys, n_groups = limits - sizes, None, int(limits[-1])
    add_up = _counting_rows(add_up) if count_rows else add_up

    n_cells, sparse = len(entries.rows) * attributes.shape[-1], columns.sparse
    if sparse and 2 * (n_groups + sparse.lengths[attribute].sum()) < n_cells:
        sums = _sparse_sums(sparse, attribute, offsets, n_groups, entries, add_up)
    else:
        groups = offsets.reshape(entries.n_nodes, -1).T.take(entries.nodes, axis=1)
        groups += _ranks(columns, attributes, entries)
        if n_groups > max(n_cells, 4000):  # most numbers are unused, so close them up first
            keys, inverse = distinct(groups.ravel(), n_groups)
            groups, n_groups = inverse.reshape(groups.shape), len(keys)
        sums = add_up(EVERY, groups, n_groups)
    if keys is None:
        keys = (sums[0] > 0).nonzero()[0]
        sums = sums.take(keys, axis=1)

    categorical = columns.categorical[attribute] if columns.has_categories else None
    values = columns.values, keys, columns.starts[attribute] - offsets
    return Steps(sums, keys.searchsorted(limits), attribute, categorical, columns.has_gaps, *values)


def _ranks(columns: Columns, attributes: Ints, entries: ClassList) -> Ints:
    """Each entry's rank in each attribute of its node: (attribute, entry)."""
    if attributes.ndim == 1:
        first = int(attributes[0])
        return columns.ranks[first : first + len(attributes)].take(entries.rows, axis=1)
    cells = (attributes.T * len(columns.ranks[0])).take(entries.nodes, axis=1)
    cells += entries.rows
    return columns.ranks.take(cells)


def _sparse_sums(
    sparse: Sparse, attribute: Ints, offsets: Ints, n_groups: int, entries: ClassList, add_up: AddUp
) -> Ints:
    """Add up only the few cells above their column's lowest value, which then gets the rest."""
    width, lengths = len(attribute) // entries.n_nodes, sparse.lengths[attribute]
    cells = spans(sparse.starts[attribute], lengths)
    run = np.arange(len(attribute)).repeat(lengths)
    entry = entries.find(sparse.rows[cells], run // width, sparse.n_rows)
    here = (entry >= 0).nonzero()[0]
    groups = offsets[run[here]] + sparse.ranks[cells[here]]
    sums = add_up(entry[here], groups[None], n_groups)
    totals = add_up(EVERY, entries.nodes[None], entries.n_nodes).repeat(width, axis=1)
    sums[:, offsets] = totals - np.add.reduceat(sums, offsets, axis=1)
    return sums


def _counting_rows(add_up: AddUp) -> AddUp:
    def with_counts(some: Ints | slice, groups: Ints, n_groups: int) -> Ints:
        counts = np.bincount(groups.ravel(), minlength=n_groups)
        return np.vstack([add_up(some, groups, n_groups), counts])

    return with_counts
