"""The first lesson's penguins: a rule of one question to drag, and trees that ask too many."""

from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from course_lib import datasets
from course_lib.evaluation import confusion_matrix
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import slider
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, Touch, on_axes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.figures.regions import Regions, outline
from course_lib.figures.start import paint_tree
from course_lib.worked.text import percent

RINGS = {"marker": "o", "ls": "", "ms": 8, "mfc": "none", "mec": INK, "mew": 0.7, "zorder": 4}


def training_penguins() -> tuple[Any, Any]:
    """X and y of the rows that the lesson keeps for training."""
    penguins = datasets.penguins().dropna(subset="flipper length (mm)")
    X, y = penguins[["flipper length (mm)", "bill depth (mm)"]], penguins["species"]
    X_train, _, y_train, _ = train_test_split(X, y, stratify=y, random_state=0)
    return X_train, y_train


class FirstRuleExplorer(HandsOn):
    """Above which flipper length should a rule say Gentoo, and not Adelie?"""

    GRIP = 21.7  # the bill depth at which the line's grip is drawn

    def __init__(self) -> None:
        self.canvas = Canvas(width=600, height=390)
        self.axes = self.canvas.axes[0]
        self.regions = Regions(self.canvas, self.axes, *training_penguins(), resolution=280)
        self.line = self.canvas.moving(self.axes.axvline(190, color=INK, lw=2, zorder=5))
        self.grip = moving_line(self.canvas, self.axes, marker="D", color=ACCENT, ms=11, zorder=6)
        self.rings = moving_line(self.canvas, self.axes, **RINGS)
        flippers = self.regions.points[:, 0]
        self.limits = range(int(flippers.min()), int(flippers.max()) + 1)
        right = [(self._says(flippers, at) == self.regions.codes).sum() for at in self.limits]
        best = self.limits[np.argmax(right)]
        examples = {"too low": 185, "too high": 220, "the best": best}
        super().__init__(limit=Work("limit", "Drag the line to the left or right.", examples))

    @staticmethod
    def _says(flippers: Any, limit: int) -> Any:
        adelie, gentoo = 0, 2
        return np.where(flippers > limit + 0.5, gentoo, adelie)

    def touched(self, touch: Touch) -> Any:
        if touch.kind != "drag":
            return self.work.value
        return min(self.limits, key=lambda limit: abs(limit + 0.5 - touch.x))

    def frame(self, limit: int) -> Frame:
        regions, boundary = self.regions, limit + 0.5  # flippers are measured in whole millimetres
        said = self._says(regions.points[:, 0], limit)
        regions.paint(self._says(regions.grid[:, 0], limit))
        self.line.set_xdata([boundary, boundary])
        self.grip.set_data([boundary], [self.GRIP])
        self.rings.set_data(*regions.points[said != regions.codes].T)
        matrix = confusion_matrix(regions.codes, said)
        caption = (
            f"Say Gentoo if the flipper is longer than **{limit} mm**, and otherwise Adelie. That "
            f"is right for {matrix.correct} of the {matrix.total} training rows: an accuracy of "
            f"**{percent(matrix.accuracy(), 1)}**. Mistakes are ringed."
        )
        low, high = self.axes.get_ylim()
        line = Handle("line", "The limit", boundary, (low + high) / 2, height=high - low)
        picture = self.canvas.picture("Bill depth against flipper length, cut by a vertical line.")
        return Frame([on_axes(picture, self.axes, [line])], caption)


class DepthExplorer(Explorer):
    """A deeper tree fits its training rows better. Does it do better on validation rows?"""

    def __init__(self) -> None:
        X, y = training_penguins()
        X_fit, X_valid, y_fit, y_valid = train_test_split(X, y, stratify=y, random_state=0)
        deepest = DecisionTreeClassifier(random_state=0).fit(X_fit, y_fit).get_depth()
        self.trees = {
            depth: DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X_fit, y_fit)
            for depth in range(1, deepest + 1)
        }
        self.wrong = {d: (t.predict(X_valid) != y_valid).to_numpy() for d, t in self.trees.items()}
        self.training = {depth: tree.score(X_fit, y_fit) for depth, tree in self.trees.items()}
        self.validation = {depth: 1 - wrong.mean() for depth, wrong in self.wrong.items()}

        self.canvas = Canvas(2, width=1000, height=390, gridspec_kw={"wspace": 0.08})
        plane, curves = self.canvas.axes
        self.regions = outline(Regions(self.canvas, plane, X_valid, y_valid, margin=0.12, size=5.5))
        self.rings = moving_line(self.canvas, plane, **RINGS | {"ms": 10})
        for name, by_depth, style, colour in [
            ("training rows", self.training, "o--", GREY),
            ("validation rows", self.validation, "o-", ACCENT),
        ]:
            heights = [100 * accuracy for accuracy in by_depth.values()]
            curves.plot(list(by_depth), heights, style, color=colour, ms=4, label=name)
        curves.legend(frameon=False, loc="upper left")
        curves.set(xlabel="depth of the tree", ylabel="accuracy (%)")
        curves.set_xticks(range(1, deepest + 1, 2))
        self.here = self.canvas.moving(curves.axvline(1, color=INK, lw=1))
        super().__init__(depth=slider("max_depth", 1, deepest, deepest))

    def frame(self, depth: int) -> Frame:
        paint_tree(self.regions, self.trees[depth])
        self.rings.set_data(*self.regions.points[self.wrong[depth]].T)
        self.here.set_xdata([depth, depth])
        caption = (
            f"At depth {depth} the tree is right for **{percent(self.training[depth], 1)}** of its "
            f"training rows, and **{percent(self.validation[depth], 1)}** of the validation rows. "
            "The points are the validation rows, with the mistakes ringed."
        )
        alt = "A tree's regions, beside its training and validation accuracy at each depth."
        return Frame([self.canvas.picture(alt)], caption)
