"""Choose a row, and follow it down a tree."""

from typing import Any

import numpy as np

from course_lib.errors import CourseError
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import Control, choice, ladder
from course_lib.explorers.trees.id3 import tennis_tree
from course_lib.figures.trees import draw_tree
from course_lib.trees import ID3
from course_lib.trees.model import TreeModel
from course_lib.worked.text import bold, md
from course_lib.worked.trees.pieces import majority

MOST_CONTROLS = 8


class PathExplorer(Explorer):
    """Which branches does a row take? Play Tennis, or any tree of your own."""

    def __init__(self, model: TreeModel | None = None) -> None:
        if model is not None and not isinstance(model, TreeModel):
            raise CourseError(f"Give a fitted tree, such as ID3().fit(X, y), not {model!r:.40}.")
        self.model = tennis_tree() if model is None else model
        tree, n_attributes = self.model.tree_, self.model.n_features_in_
        # Attributes near the root come first. Those without a control keep their first value.
        tested = tree.attribute[~tree.is_leaf].tolist()
        offered = list(dict.fromkeys([*tested, *range(n_attributes)]))[:MOST_CONTROLS]
        self.options = [self._options(column) for column in range(n_attributes)]
        super().__init__(**{f"x{column}": self._control(column) for column in sorted(offered)})

    def _options(self, column: int) -> list[Any]:
        """The categories; or a number on each side of every threshold."""
        tree, categories = self.model.tree_, self.model.schema_.attributes[column].categories
        if categories is not None:
            return list(categories) or [None]
        cuts = tree.cuts[tree.attribute == column]
        cuts = np.unique(cuts[cuts < np.inf])
        if not len(cuts):
            return [0]
        reach = np.ptp(cuts) / len(cuts) or abs(cuts[0]) / 5 or 1
        edges = np.r_[cuts[0] - 2 * reach, cuts, cuts[-1] + 2 * reach]
        return [float(f"{middle:.8g}") for middle in (edges[:-1] + edges[1:]) / 2]

    def _control(self, column: int) -> Control:
        attribute, options = self.model.schema_.attributes[column], self.options[column]
        return (ladder if attribute.numeric else choice)(attribute.name, options, options[0])

    def frame(self, **chosen: Any) -> Frame:
        names = self.model.schema_.names
        row = {name: chosen.get(f"x{j}", self.options[j][0]) for j, name in enumerate(names)}
        path = self.model.path(row)
        end = path[-1]
        asked = " and ".join(md(node.condition) for node in path[1:]) or "No test applies"
        if not end.is_leaf:
            asked += f"; no branch fits this {md(end.attribute)}"
        outcome = majority(end) if len(end.tree.classes) else bold(f"{end.prediction:.4g}")
        caption = f"{asked}, so {md(self.model.training_.target)} is {outcome}."
        measure = "entropy" if isinstance(self.model, ID3) else None
        return Frame([draw_tree(self.model.root_, path=path, measure=measure)], caption)
