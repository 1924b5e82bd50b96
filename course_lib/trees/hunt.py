"""Hunt's algorithm (Hunt, Marin and Stone, 1966): the skeleton, with no measure of merit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Ints
from course_lib.errors import CourseError
from course_lib.models import Training
from course_lib.trees.branching import Choice
from course_lib.trees.impurity import gini
from course_lib.trees.node import Node
from course_lib.trees.skeleton import SkeletonTree, Stop, Trial, table_of
from course_lib.trees.tally import Level, Tables, highest
from course_lib.trees.thresholds import Candidates, Thresholds, average_gini, midpoint


def next_in_turn(level: Level, place: Ints) -> Ints:
    """Hunt's split rule: after the parent's attribute, the next one in which the rows differ."""
    return highest(-_turns_to_wait(level, place), among=level.varies())


def _turns_to_wait(level: Level, place: Ints) -> Ints:
    whose_turn = place[level.tested] + 1 if level.depth else np.zeros(1, dtype=np.intp)
    return (place - whose_turn[:, None]) % len(place)


@dataclass(frozen=True)
class TurnTrial(Trial):
    """An attribute whose turn came. It was passed over if it is not `usable`."""

    candidates: Candidates | None  # a number's thresholds, scored by Gini


class Hunt(SkeletonTree[TurnTrial]):
    """A tree that tests the attributes in the order that you give, until each leaf is pure.

    Columns that `order` omits follow it, in the table's order. After the last, the turn goes
    back to the first, since a number can be cut again. A category gets a branch for each value,
    and a number is cut where Gini is lowest. Gaps get a branch of their own.
    """

    def __init__(self, order: Sequence[str] | None = None, max_depth: int | None = None) -> None:
        self.order = order
        self.max_depth = max_depth

    def _fit(self, training: Training) -> None:
        order = [] if self.order is None else self.order
        if isinstance(order, str) or not np.iterable(order) or len(set(order)) < len(order):
            raise CourseError(f"order is {self.order!r}; give a list of columns, each named once.")
        named = [training.schema.index(name) for name in order]
        turns = list(dict.fromkeys([*named, *range(training.X.shape[1])]))
        self.order_ = [training.schema.names[j] for j in turns]
        self._place = np.argsort(turns)
        self.tree_ = self._grow(training, gini)

    def _split_rule(self, level: Level) -> Choice:
        attribute = next_in_turn(level, self._place)
        tables = Tables(level, attribute)
        cuts = Thresholds(tables, ~self.schema_.categorical[attribute, None], average_gini)
        threshold = midpoint(*cuts.between(cuts.line[:, 0]))
        return Choice(tables, attribute, np.where(cuts.n_cuts[:, 0], threshold, np.inf))

    def _trials(self, tables: Tables, node: Node) -> tuple[list[TurnTrial], Stop | None]:
        cuts, trials = Thresholds(tables, ~self.schema_.categorical, average_gini), []
        for j in _turns_to_wait(tables.level, self._place)[0].argsort():
            usable = bool(tables.varies[0, j])
            trials.append(TurnTrial(*table_of(tables, j), usable, usable, cuts.candidates(j)))
            if usable:
                return trials, None
        return trials, "identical"
