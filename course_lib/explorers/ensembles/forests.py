"""Sliders for random forests: attributes per split, and how importances mislead."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from course_lib import datasets
from course_lib.arrays import Floats, first_best
from course_lib.ensembles import RandomForest, permutation_importance
from course_lib.evaluation import train_test_split
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, toggle
from course_lib.explorers.ensembles.examples import parted
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.ensembles.importances import ranked
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK
from course_lib.frozen import Stream
from course_lib.trees import CART
from course_lib.worked.text import number, percent, plural

COPIED = "thallium scan"


class _Bars:
    """A bar for each name, from the top."""

    def __init__(self, canvas: Canvas, axes: Axes, names: Sequence[str], marked: int = 0) -> None:
        axes.set_yticks(-np.arange(len(names)), [name.split(" (")[0] for name in names], size=9)
        axes.set_ylim(0.4 - len(names), 0.6)
        axes.axvline(0, color=INK, lw=0.8)
        self.plain = len(names) - marked  # the last few are highlighted
        self.lines = [
            moving_line(canvas, axes, c=colour, lw=9, solid_capstyle="butt")
            for colour in (GREY, ACCENT)
        ]

    def show(self, lengths: Floats) -> None:
        bars = [[(0, -at), (length, -at)] for at, length in enumerate(lengths)]
        self.lines[0].set_data(*broken(bars[: self.plain]))
        self.lines[1].set_data(*broken(bars[self.plain :]))


class ForestExplorer(Explorer):
    """On the heart table: do fewer attributes per split make worse trees, and a worse vote?"""

    def __init__(self) -> None:
        X, y = parted(datasets.heart_disease())
        self.names, sizes = list(map(str, X)), [1, 2, 3, 5, 8, 13]
        self.errors, self.roots = {}, {}
        for size in sizes:
            forest = RandomForest(200, max_features=size, random_state=1).fit(X, y)
            left_out = forest.times_drawn_ == 0
            wrong = (first_best(forest.ballots(X)) != forest.training_.y) & left_out
            self.errors[size] = wrong.sum() / left_out.sum(), forest.oob_error_
            roots = [tree.root_.attribute for tree in forest.estimators_ if isinstance(tree, CART)]
            self.roots[size] = np.array([roots.count(name) for name in self.names]) / len(roots)

        self.canvas = canvas = Canvas(2, width=940, height=380)
        left, right = canvas.axes
        self.bars = _Bars(canvas, left, self.names)
        self.bars.lines[0].set_label("forest")
        bagging = self.roots[len(self.names)], -np.arange(len(self.names))
        canvas.moving(*left.plot(*bagging, "|", c=ACCENT, ms=11, mew=2, label="bagging", zorder=3))
        left.set(xlim=(-0.01, 0.5), xlabel="share of the roots")
        legend_above(left)
        alone, together = np.transpose(list(self.errors.values()))
        right.plot(sizes, alone, "s--", c=GREEN, label="average tree")
        right.plot(sizes, together, "o-", c=INK, label="vote")
        right.set(xticks=sizes, xlabel="m, attributes per split", ylabel="out-of-bag error")
        right.set_ylim(0.1, 0.32)
        right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        legend_above(right)
        self.rings = moving_line(canvas, right, marker="o", ms=13, mfc="none", ls=":", c=ACCENT)
        super().__init__(size=ladder("Attributes per split", sizes, 3))

    def frame(self, size: int) -> Frame:
        self.bars.show(self.roots[size])
        self.rings.set_data([size, size], self.errors[size])
        alone, together = self.errors[size]
        words = (
            f"{'All 13 attributes at each split: plain bagging. ' * (size == len(self.names))}"
            f"The 200 roots test {plural(int((self.roots[size] > 0).sum()), 'attribute')}. "
            f"Out-of-bag error of the average tree: **{percent(alone, 1)}**; of the vote: "
            f"**{percent(together, 1)}**."
        )
        return Frame([self.canvas.picture("What the roots test, and errors against m.")], words)


class ImportanceExplorer(Explorer):
    """Add columns that tell nothing new to the heart table. Do they seem important?"""

    def __init__(self) -> None:
        X, y = parted(datasets.heart_disease())
        stream = Stream("added column", 0)
        useless = {
            "random number": stream.uniform(len(X)),
            "coin toss": stream.integers(0, 2, len(X)),
        }
        self.importances, self.spreads = {}, {}
        for copied in (False, True):
            copy = X[COPIED] if copied else 0.0  # no tree can split on a constant
            table = X.assign(**useless, copy=copy)
            X_train, X_held, y_train, y_held = train_test_split(table, y, 0.4)
            forest = RandomForest(random_state=0).fit(X_train, y_train)
            shuffled = permutation_importance(forest, X_held, y_held, 10, random_state=0)
            self.spreads[copied] = shuffled.importances_std
            self.importances[copied] = np.array(
                [forest.feature_importances_, shuffled.importances_mean]
            )
        self.n_real, self.copied = len(X.columns), list(X).index(COPIED)
        real = ranked(self.importances[False][0, : self.n_real])
        self.order = [*real, *range(self.n_real, self.n_real + 3)]

        self.canvas = canvas = Canvas(2, width=940, height=400)
        names = [[*X, *useless, ""][j] for j in self.order]
        self.bars = [_Bars(canvas, axes, names, marked=3) for axes in canvas.axes]
        canvas.axes[0].set(xlim=(0, 0.18), xlabel="impurity importance")
        canvas.axes[1].set(xlim=(-0.04, 0.07), xlabel="permutation importance")
        canvas.axes[1].set_xticks([-0.03, 0, 0.03, 0.06])
        self.whiskers = moving_line(canvas, canvas.axes[1], c=INK, lw=1, zorder=3)
        look: dict[str, Any] = {"ha": "right", "va": "center", "size": 9}
        self.copy_names = [
            canvas.moving(
                axes.text(
                    -0.04, 1 - len(names), "copy", transform=axes.get_yaxis_transform(), **look
                )
            )
            for axes in canvas.axes
        ]
        for axes in canvas.axes:
            axes.tick_params(axis="y", length=0, pad=7)
        super().__init__(copied=toggle(f"Add a copy of {COPIED}"))

    def frame(self, copied: bool) -> Frame:
        impurity, shuffled = self.importances[copied]
        for bars, lengths in zip(self.bars, (impurity, shuffled), strict=True):
            bars.show(lengths[self.order])
        ends = shuffled[:, None] + np.outer(self.spreads[copied], [-1, 1])
        self.whiskers.set_data(
            *broken([[(x, -at) for x in ends[j]] for at, j in enumerate(self.order)])
        )
        for name in self.copy_names:
            name.set_visible(copied)
        noise, coin, _ = impurity[self.n_real :]
        words = (
            f"By impurity, the random number has **{number(noise)}** and beats "
            f"{(impurity[: self.n_real] < noise).sum()} of the {self.n_real} real attributes; the "
            f"coin toss has **{number(coin)}**. The {COPIED} has {number(impurity[self.copied])} "
            f"by impurity and {number(shuffled[self.copied])} by permutation."
        )
        return Frame([self.canvas.picture("Two kinds of importance, as bars.")], words)
