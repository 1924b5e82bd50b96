"""Sliders for bagging: a bootstrap sample, trees against their vote, and the out-of-bag error."""

from itertools import count

import numpy as np

from course_lib import datasets
from course_lib.arrays import first_best
from course_lib.ensembles import Bagging
from course_lib.ensembles.bagging import bootstrap
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.explorers.ensembles.examples import fresh_moons, parted
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.ensembles.moving import StagePlot, WeightedRegions
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREY
from course_lib.figures.regions import Regions
from course_lib.trees.random_draws import tree_seeds
from course_lib.worked.text import percent, plural

NOISE, N_TREES = 0.3, 100


def _bagged_moons() -> Bagging:
    moons = parted(datasets.moons(150, NOISE))
    return Bagging(n_estimators=N_TREES, random_state=0).fit(*moons)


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
    """One tree on its bootstrap sample, beside the vote of all the trees so far."""

    def __init__(self) -> None:
        self.model = model = _bagged_moons()
        X, y = model.training_.X, model.classes_[model.training_.y]
        X_test, y_test = fresh_moons(NOISE)
        said = model.classes_[first_best(model.ballots(X_test))]
        self.alone = (said != y_test.to_numpy()).mean(axis=1)
        self.together = 1 - model.staged_score(X_test, y_test)

        self.canvas = canvas = Canvas(2)
        self.tree = WeightedRegions(canvas, canvas.axes[0], X, y, area=18)
        self.vote = Regions(canvas, canvas.axes[1], X, y)
        canvas.axes[0].set_title("the newest tree", loc="right", fontsize=11)
        canvas.axes[1].set_title("the vote of all so far", loc="right", fontsize=11)
        super().__init__(trees=slider("Trees", 1, N_TREES, N_TREES))

    def frame(self, trees: int) -> Frame:
        self.tree.weigh(self.model.times_drawn_[trees - 1].astype(float))
        self.tree.paint_model(self.model.estimators_[trees - 1])
        self.vote.shade(self.model.first(trees)._predict_proba(self.vote.grid))
        words = (
            f"Test error of tree {trees}: {percent(self.alone[trees - 1], 1)}; of the average "
            f"tree so far: {percent(self.alone[:trees].mean(), 1)}; of the vote: "
            f"**{percent(self.together[trees - 1], 1)}**. On the left, a bigger point was drawn "
            "more often, and a hollow one is out of bag."
        )
        return Frame([self.canvas.picture("The regions of one tree, and of the vote.")], words)


class OutOfBagExplorer(Explorer):
    """Each row judged by the trees that never saw it. Is that close to the test error?"""

    def __init__(self) -> None:
        self.model = model = _bagged_moons()
        X, y = model.training_.X, model.classes_[model.training_.y]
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
