"""Sliders for AdaBoost: the size of a vote, and wrong labels."""

import numpy as np

from course_lib import datasets
from course_lib.ensembles.adaboost import AdaBoost, Round, vote_of
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.explorers.ensembles.examples import UP_TO_300, fresh_moons, parted
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.moving import StagePlot, WeightedRegions
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.trees import CART
from course_lib.worked.text import number, percent


class ReweightExplorer(Explorer):
    """A stump gets some of 20 equal rows wrong. What is its vote, and what are the new weights?"""

    N_ROWS = 20

    def __init__(self) -> None:
        self.canvas = canvas = Canvas(2, height=330, width_ratios=[2, 3])
        left, right = canvas.axes
        errors = np.linspace(0.005, 0.5, 100)
        left.plot(errors, [vote_of(error) for error in errors], c=INK)
        left.set(xlim=(0, 0.52), ylim=(-0.1, 2.5), xlabel="error ε", ylabel="vote α")
        self.dot = moving_line(canvas, left, marker="o", ms=10, c=ACCENT)

        rows = np.arange(self.N_ROWS) + 1
        self.bars = [canvas.moving(bar) for bar in right.bar(rows, 0 * rows)]
        canvas.moving(right.axhline(1 / self.N_ROWS, c=INK, ls="--", lw=1, label="old weight"))
        for label, colour in {"wrong": ACCENT, "right": GREY}.items():
            right.plot([], [], c=colour, lw=7, solid_capstyle="butt", label=label)
        right.set(ylim=(0, 0.52), xlabel="row", ylabel="new weight", xticks=[1, 5, 10, 15, 20])
        legend_above(right)
        super().__init__(n_wrong=slider("Wrong rows", 1, self.N_ROWS // 2, 4))

    def frame(self, n_wrong: int) -> Frame:
        weights, wrong = np.full(self.N_ROWS, 1 / self.N_ROWS), np.arange(self.N_ROWS) < n_wrong
        error = n_wrong / self.N_ROWS
        one = Round(CART(max_depth=1), weights, wrong, error, vote_of(error))
        after = one.next_weights
        self.dot.set_data([error], [one.vote])
        for bar, weight, missed in zip(self.bars, after, wrong, strict=True):
            bar.set(height=weight, facecolor=ACCENT if missed else GREY)
        words = (
            f"ε = {number(error, 2)} and α = **{number(one.vote)}**. A wrong row now weighs "
            f"{number(after[0])} and a right row {number(after[-1])}. The wrong rows together "
            f"weigh **{number(after[wrong].sum())}**."
        )
        return Frame([self.canvas.picture("Vote against error, and the new weights.")], words)


class LabelNoiseExplorer(Explorer):
    """Give some training rows the wrong class. Where does the weight go?"""

    def __init__(self) -> None:
        noise, shares, most = 0.12, [0, 0.05, 0.1, 0.2], UP_TO_300[-1]
        X, truth = parted(datasets.moons(150, noise))
        held_out = fresh_moons(noise)
        self.models, self.errors = {}, {}
        for share in shares:
            _, y = parted(datasets.moons(len(X), noise, label_noise=share))
            self.models[share] = model = AdaBoost(n_estimators=most).fit(X, y)
            self.errors[share] = 1 - model.staged_score(X, y), 1 - model.staged_score(*held_out)

        self.canvas = canvas = Canvas(2, width_ratios=[6, 5])
        self.rows = WeightedRegions(canvas, canvas.axes[0], X, truth, area=30, edge=INK)
        self.truth = self.rows.codes
        self.plot = StagePlot(
            canvas, canvas.axes[1], ["training", "validation"], ylim=(-0.01, 0.25)
        )
        for line in self.plot.lines:  # thin, since both curves jump from round to round
            line.set(lw=0.9, ls="-")
        legend_above(canvas.axes[1])
        canvas.axes[1].set(xlim=(-6, most + 10), xlabel="rounds", ylabel="error")
        super().__init__(
            share=ladder("Wrong labels", {percent(share): share for share in shares}, 0.1),
            rounds=ladder("Rounds", UP_TO_300, most),
        )

    def frame(self, share: float, rounds: int) -> Frame:
        model = self.models[share].first(rounds)
        self.rows.codes = model.training_.y
        flipped, weights = self.rows.codes != self.truth, model.rounds_[-1].next_weights
        self.rows.weigh(weights, ringed=flipped)
        self.rows.paint_model(model)
        training, validation = self.plot.show(rounds, *self.errors[share])
        seen = self.errors[share][1][:rounds]
        words = (
            f"Error: training {percent(training, 1)}, validation **{percent(validation, 1)}** "
            f"(lowest so far: {percent(seen.min(), 1)}, at round {seen.argmin() + 1})."
        )
        if share:
            words += (
                f" The {flipped.sum()} wrongly labelled rows (ringed) are "
                f"{percent(flipped.mean())} of the rows, and hold "
                f"**{percent(weights[flipped].sum())}** of the weight."
            )
        return Frame([self.canvas.picture("Rows sized by weight, and errors by rounds.")], words)
