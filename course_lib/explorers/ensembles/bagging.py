"""Sliders for bagging: a bootstrap sample, trees against their vote, and the out-of-bag error."""

from itertools import count

import numpy as np

from course_lib import datasets
from course_lib.arrays import Ints, first_best
from course_lib.ensembles import Bagging
from course_lib.ensembles.bagging import bootstrap
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.explorers.ensembles.examples import fresh_moons, parted
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.ensembles.boundaries import boundary
from course_lib.figures.ensembles.moving import StagePlot, WeightedRegions
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.figures.regions import Regions
from course_lib.trees import CART
from course_lib.trees.random_draws import tree_seeds
from course_lib.worked.text import percent, plural

NOISE, N_TREES = 0.3, 100


class BootstrapExplorer(Explorer):
    """Draw n rows from n, with replacement. How many are never drawn?"""

    def __init__(self) -> None:
        self.seeds = tree_seeds(0, 20)
        self.canvas = canvas = Canvas(width=600, height=280)
        (axes,) = canvas.axes
        axes.set(xlim=(0, 1), ylim=(-0.35, 6.3), yticks=range(7))
        axes.set(xlabel="row of the table", ylabel="times drawn")
        self.bars = moving_line(canvas, axes, c=GREY, lw=6, solid_capstyle="butt", label="drawn")
        self.crosses = moving_line(canvas, axes, ls="", marker="X", c=ACCENT, label="out of bag")
        legend_above(axes)
        axes.set_xticks([0.5], [" "])  # room for the row numbers, which change with n
        axes.tick_params(axis="x", length=0)
        self.numbers = [
            canvas.moving(axes.text(0, -0.5, "", ha="center", va="top")) for _ in range(10)
        ]
        for text in self.numbers:
            text.set_in_layout(False)
        super().__init__(
            sample=slider("Sample", 1, len(self.seeds), 1),
            n=ladder("Rows n", [2, 3, 6, 10, 20, 50, 100, 200], 10),
        )

    def frame(self, sample: int, n: int) -> Frame:
        drawn = bootstrap(n, n, self.seeds[[sample - 1]])[0]
        times, x = np.bincount(drawn, minlength=n), (np.arange(n) + 0.5) / n
        self.bars.set_data(*broken(np.array([[x, 0 * x], [x, times]]).transpose(2, 0, 1)))
        self.bars.set_linewidth(min(230 / n, 50))
        self.crosses.set_data(x[times == 0], times[times == 0])
        self.crosses.set_markersize(12 if n <= 20 else 6)
        every = 1 if n <= 10 else n // 10
        for row, text in zip(count(every, every), self.numbers):
            text.set(x=(row - 0.5) / n, text=str(row) if row <= n else "")
        left_out = int((times == 0).sum())
        words = f"Drawn: rows {', '.join(map(str, np.sort(drawn) + 1))}. " if n <= 10 else ""
        words += (
            f"Out of bag: **{left_out} of {n}** ({percent(left_out / n)}). The average over all "
            f"possible samples is $(1 - 1/{n})^{{{n}}}$ = {percent((1 - 1 / n) ** n, 1)}."
        )
        return Frame([self.canvas.picture("A bar for each row: how often it was drawn.")], words)


class VoteExplorer(Explorer):
    """One full tree, beside the vote of trees grown on bootstrap samples of the same rows."""

    def __init__(self) -> None:
        X, y = parted(datasets.moons(500, NOISE, seed=13))
        tree, model = CART().fit(X, y), Bagging(n_estimators=N_TREES, random_state=0).fit(X, y)
        self.alone = 1 - tree.score(*fresh_moons(NOISE))
        self.together = 1 - model.staged_score(*fresh_moons(NOISE))

        self.canvas = canvas = Canvas(2, 920, 380)
        self.sides = [Regions(canvas, axes, X, y, resolution=150, size=4.5) for axes in canvas.axes]
        self.edges = [moving_line(canvas, axes, c=INK, lw=0.6, zorder=4) for axes in canvas.axes]
        for axes, title in zip(canvas.axes, ("one tree", "bagging"), strict=True):
            axes.set_title(title, loc="right", fontsize=11)
        grid = self.sides[0].grid
        self._paint(0, tree._predict_codes(grid))
        self.votes = np.array([first_best(shares) for shares in model._staged_proba(grid)], np.int8)
        super().__init__(trees=slider("Trees", 1, N_TREES, N_TREES))

    def _paint(self, side: int, codes: Ints) -> None:
        self.sides[side].paint(codes)
        self.edges[side].set_data(*boundary(self.sides[side], codes))

    def frame(self, trees: int) -> Frame:
        self._paint(1, self.votes[trees - 1])
        words = (
            f"Test error of one tree: {percent(self.alone, 1)}. Of the vote of "
            f"{plural(trees, 'bagged tree')}: **{percent(self.together[trees - 1], 1)}**."
        )
        return Frame([self.canvas.picture("The regions of one tree, and of the vote.")], words)


class OutOfBagExplorer(Explorer):
    """Each row judged by the trees that never saw it. Is that close to the test error?"""

    def __init__(self) -> None:
        X, y = parted(datasets.moons(150, NOISE))
        self.model = model = Bagging(n_estimators=N_TREES, random_state=0).fit(X, y)
        self.errors = (
            1 - model.staged_score(X, y),
            1 - model.staged_score(*fresh_moons(NOISE)),
            model.staged_oob_error_,
        )
        # (tree, row, class): the out-of-bag votes after each tree
        self.votes = np.cumsum(model.ballots(X) * (model.times_drawn_ == 0)[:, :, None], axis=0)

        self.canvas = canvas = Canvas(2, width_ratios=[5, 6])
        self.rows = WeightedRegions(canvas, canvas.axes[0], X, y)
        names = ["training", "test", "out of bag"]
        self.plot = StagePlot(canvas, canvas.axes[1], names, ylim=(-0.01, 0.25))
        canvas.axes[1].set(xlim=(-2, N_TREES + 3), xlabel="trees", ylabel="error")
        super().__init__(trees=slider("Trees", 1, N_TREES, N_TREES))

    def frame(self, trees: int) -> Frame:
        votes = self.votes[trees - 1]
        judged = votes.any(axis=1)
        wrong = judged & (first_best(votes) != self.rows.codes)
        self.rows.weigh(judged.astype(float), ringed=wrong)
        training, test, out_of_bag = self.plot.show(trees, *self.errors)
        others = "" if judged.all() else " (the others are hollow)"
        words = (
            f"With {plural(trees, 'tree')}, {judged.sum()} of the {len(judged)} rows have an "
            f"out-of-bag vote{others}, and {wrong.sum()} of those are wrong "
            f"(ringed). Error: out of bag **{percent(out_of_bag, 1)}**, test {percent(test, 1)}, "
            f"training {percent(training, 1)}."
        )
        return Frame([self.canvas.picture("The rows, and three errors against trees.")], words)
