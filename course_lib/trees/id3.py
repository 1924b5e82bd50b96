"""ID3 (Quinlan, 1986): split on the attribute with the highest information gain."""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import TIE, Floats, Ints
from course_lib.encoding import Schema, Table
from course_lib.errors import CourseError
from course_lib.models import Training
from course_lib.trees.branching import Choice
from course_lib.trees.impurity import entropy
from course_lib.trees.node import Node
from course_lib.trees.skeleton import SkeletonTree, Stop, Trial, table_of
from course_lib.trees.tally import Level, Tables, highest
from course_lib.trees.tree import LEAF

MOST_CODES = 12


@dataclass(frozen=True)
class Gains:
    """ID3's sums for the nodes of one level."""

    entropies: Floats  # (line,)
    average_information: Floats  # (node, attribute)
    gain: Floats  # (node, attribute)
    best: Ints  # (node,)


def highest_gain(tables: Tables) -> Gains:
    """ID3's split rule, at every node of a level."""
    set_entropy = entropy(tables.level.counts)[:, None]  # H(S)
    entropies = entropy(tables.counts)  # one for each value of each attribute
    average_information = tables.average(entropies)  # I(A)
    gain = set_entropy - average_information
    best = highest(gain, among=tables.varies)
    return Gains(entropies, average_information, gain, best)


@dataclass(frozen=True)
class GainTrial(Trial):
    """An attribute's table at a node, with its entropies and its gain."""

    entropies: Floats  # (line,)
    average_information: float
    gain: float


def are_codes(distinct: Floats) -> bool:
    """Up to 4 whole numbers are codes; so are up to 12 that are close or evenly spaced."""
    if len(distinct) > MOST_CODES or (distinct % 1).any():
        return False
    steps = np.diff(distinct)
    return len(distinct) <= 4 or steps.sum() < MOST_CODES or steps.min() == steps.max()


class ID3(SkeletonTree[GainTrial]):
    """A tree on categorical attributes, with a branch for each value and no pruning.

    A few whole numbers are taken as codes for categories; other number columns are refused.
    In training, a gap is one more value. A row to predict stops at a node that has no branch
    for its value, and takes that node's class shares.
    """

    def __init__(self, max_depth: int | None = None) -> None:
        self.max_depth = max_depth

    def _learn_schema(self, X: Table) -> Schema:
        return Schema.learn(X, as_categories=lambda name, distinct: are_codes(distinct))

    def _fit(self, training: Training) -> None:
        for attribute in training.schema.attributes:
            if attribute.numeric:
                raise CourseError(
                    f"ID3 needs categories, but the column {attribute.name!r} holds measurements; "
                    "use C45, which finds thresholds, or turn the column into text."
                )
        super()._fit(training)

    def _split_rule(self, level: Level) -> Choice:
        tables = Tables(level)
        return Choice(tables, highest_gain(tables).best)

    def _trials(self, tables: Tables, node: Node) -> tuple[list[GainTrial], Stop | None]:
        sums, usable = highest_gain(tables), tables.varies[0]
        gain, used = np.maximum(sums.gain[0], 0), {above.attribute for above in node.path[:-1]}
        trials = [
            GainTrial(
                *table_of(tables, j),
                usable=bool(usable[j]),
                best=bool(usable[j] and gain[j] >= gain.max() - TIE),
                entropies=sums.entropies[tables.lines(j)],
                average_information=float(sums.average_information[0, j]),
                gain=float(gain[j]),
            )
            for j, name in enumerate(self.schema_.names)
            if name not in used
        ]
        return trials, "identical" if sums.best[0] == LEAF else None
