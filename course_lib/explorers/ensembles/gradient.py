"""Sliders for gradient boosting: the learning rate, the sigmoid, and a contest."""

from typing import Any

import numpy as np

from course_lib import datasets
from course_lib.ensembles import Bagging, GradientBoosting, GradientBoostingRegressor
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder
from course_lib.explorers.ensembles.cars import Cars
from course_lib.explorers.ensembles.examples import UP_TO_300, fresh_moons, parted
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.ensembles.moving import StagePlot
from course_lib.figures.ensembles.stages import legend_above, plot_stages
from course_lib.figures.palette import ACCENT, INK, PALE, class_styles
from course_lib.linear import sigmoid
from course_lib.picture import Picture
from course_lib.trees import CART
from course_lib.worked.text import number, percent, plural

CURVES = ["training", "validation"]


class LearningRateExplorer(Explorer):
    """Shorter steps need more rounds. Do they end anywhere better?"""

    def __init__(self) -> None:
        self.cars = cars = Cars()
        rates, most = [0.01, 0.03, 0.1, 0.3, 1], UP_TO_300[-1]
        self.predictions, self.errors = {}, {}
        for rate in rates:
            model = GradientBoostingRegressor(most, rate, max_depth=2).fit(cars.X, cars.y)
            self.predictions[rate] = list(model.staged_predict(cars.line[:, None]))
            self.errors[rate] = model.train_score_, model.staged_loss(cars.X_valid, cars.y_valid)

        self.canvas = canvas = Canvas(2)
        left, right = canvas.axes
        self.prediction = cars.plot(canvas, left)
        self.plot = StagePlot(canvas, right, CURVES, share=False, ylim=(-2, 75))
        right.set(xscale="log", xlim=(0.9, 1.2 * most))
        right.set(xlabel="rounds (log scale)", ylabel="mean squared error")
        super().__init__(
            rate=ladder("Learning rate η", rates, 0.1), rounds=ladder("Rounds", UP_TO_300, most)
        )

    def frame(self, rate: float, rounds: int) -> Frame:
        self.prediction.set_data(self.cars.line, self.predictions[rate][rounds - 1])
        training, validation = self.plot.show(rounds, *self.errors[rate])
        seen = self.errors[rate][1][:rounds]
        words = (
            f"Mean squared error: training {number(training, 1)}, validation "
            f"**{number(validation, 1)}**. The lowest validation error so far is "
            f"{number(seen.min(), 1)}, at round {seen.argmin() + 1}."
        )
        return Frame([self.canvas.picture("The prediction, and errors by rounds.")], words)

    def side_by_side(self) -> Picture:
        """The whole of both curves, for rates of 1, a tenth and a hundredth."""
        canvas, words = Canvas(3, width=1020, height=350), []
        for axes, rate in zip(canvas.axes, [1, 0.1, 0.01], strict=True):
            curves = dict(zip(CURVES, self.errors[rate], strict=True))
            plot_stages(axes, curves, "mean squared error", "rounds (log scale)")
            at, lowest = curves["validation"].argmin() + 1, curves["validation"].min()
            axes.plot(at, lowest, "o", c=ACCENT, ms=8)
            axes.set(xscale="log", ylim=(-2, 75))
            words.append(f"η = {rate}: best {number(lowest, 1)}, round {at}")
            axes.set_title(words[-1], fontsize=10, loc="left", pad=24)
        return canvas.drawing(f"Training and validation error by rounds. {'. '.join(words)}.")


class ScoreExplorer(Explorer):
    """The trees add up to a score, and the sigmoid turns that into a probability."""

    def __init__(self) -> None:
        X, y = parted(datasets.breast_cancer().iloc[::7])
        X, rounds = X[["mean radius"]], [0, *(n for n in UP_TO_300 if n <= 100)]
        self.model = model = GradientBoosting(rounds[-1] + 1, 0.3, max_depth=1).fit(X, y)
        self.x, self.line = model.training_.X[:, 0], np.linspace(7, 22, 500)
        start = np.full(len(self.line), model.initial_scores_[0])
        self.scores = [start, *model.staged_decision_function(self.line[:, None])]

        self.canvas = canvas = Canvas(2, width_ratios=[5, 6], sharex=True)
        left, right = canvas.axes
        left.set(xlim=(7, 22), ylim=(-5, 5), xlabel="mean radius", ylabel="score F")
        right.set(ylim=(-0.06, 1.06), xlabel="mean radius", ylabel="p = σ(F)")
        left.axhline(0, c=PALE)
        right.axhline(0.5, c=PALE)
        self.score = moving_line(canvas, left, c=INK, lw=2)
        for code, (colour, marker) in enumerate(class_styles(model.classes_)):
            x = self.x[model.training_.y == code]
            look: dict[str, Any] = {"c": colour, "ms": 6, "mec": "white", "mew": 0.4, "zorder": 3}
            canvas.moving(
                right.plot(x, 0 * x + code, marker, label=model.classes_[code], **look)[0]
            )
        self.sticks = moving_line(canvas, right, c=ACCENT, lw=0.7, label="residual")
        self.probability = moving_line(canvas, right, c=INK, lw=2)
        legend_above(right)
        super().__init__(done=ladder("Rounds done", rounds, 10))

    def frame(self, done: int) -> Frame:
        coming = self.model.round(done + 1)
        self.score.set_data(self.line, self.scores[done])
        self.probability.set_data(self.line, sigmoid(self.scores[done]))
        ends = [[self.x, coming.targets[0]], [self.x, coming.predictions[0]]]
        self.sticks.set_data(*broken(np.transpose(ends, (2, 0, 1))))
        low, high = number(coming.scores.min(), 2), number(coming.scores.max(), 2)
        scores = f"the scores run from {low} to {high}" if done else f"every score is {low}"
        words = (
            f"After {plural(done, 'round')} of stumps with η = {coming.learning_rate}, {scores}. "
            f"The mean log loss on these {len(self.x)} rows is **{number(coming.loss_before)}**."
        )
        return Frame([self.canvas.picture("The score, and the probability of malignant.")], words)


class ContestExplorer(Explorer):
    """Bagging and boosting, each of 100 trees of one depth, on noisy moons."""

    def __init__(self) -> None:
        noise, depths, self.most = 0.3, [1, 2, 4, 8], 100
        rows, held_out = parted(datasets.moons(200, noise)), fresh_moons(noise)
        self.errors = {}
        for depth in depths:
            models = (
                Bagging(CART(max_depth=depth), self.most, random_state=0),
                GradientBoosting(self.most, max_depth=depth),
            )
            self.errors[depth] = [1 - one.fit(*rows).staged_score(*held_out) for one in models]

        self.canvas = canvas = Canvas(2, width=1000)
        names, scale = ["bagging", "boosting"], (0.05, 0.25)
        self.plot = StagePlot(canvas, canvas.axes[0], names, xlabel="trees", ylim=scale)
        canvas.axes[0].set(xlim=(0, self.most + 3), ylabel="validation error")
        ends = StagePlot(canvas, canvas.axes[1], names, xlabel="tree depth", ylim=scale)
        canvas.axes[1].set(xlim=(0.6, 8.4), xticks=depths, ylabel=f"error of {self.most} trees")
        for axes in canvas.axes:
            axes.set_yticks(np.linspace(*scale, 5))
        for at, line in enumerate(ends.lines):
            line.set(data=(depths, [self.errors[d][at][-1] for d in depths]), markevery=1)
        self.here = moving_line(canvas, canvas.axes[1], c=PALE, lw=14, zorder=1)
        super().__init__(depth=ladder("Tree depth", depths, 1))

    def frame(self, depth: int) -> Frame:
        bagging, boosting = self.plot.show(self.most, *self.errors[depth])
        self.here.set_data([depth, depth], [0.06, 0.24])
        words = (
            f"Validation error of {self.most} trees of depth {depth}: bagging "
            f"**{percent(bagging, 1)}**, gradient boosting **{percent(boosting, 1)}**."
        )
        return Frame([self.canvas.picture("Two ensembles' errors, by trees and depth.")], words)
