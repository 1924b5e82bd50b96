"""The reader is the weak learner, and places each round's stump.

The work is a tuple of cuts: those that were accepted, and then the one that is being placed.
"""

import math
from functools import lru_cache
from typing import Any, Generic, TypeVar

from matplotlib.axes import Axes

from course_lib import datasets
from course_lib.encoding import Column, Table
from course_lib.ensembles import AdaBoost, GradientBoostingRegressor
from course_lib.ensembles.adaboost import weighted_error
from course_lib.ensembles.turns import AdaBoostTurn, Cut, ResidualTurn
from course_lib.errors import CourseError
from course_lib.explorers.base import Frame
from course_lib.explorers.ensembles.cars import WEIGHT, Cars
from course_lib.explorers.ensembles.examples import parted
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, Surface, Touch, on_axes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.moving import WeightedRegions
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK
from course_lib.figures.regions import Regions, outline
from course_lib.worked.text import md, number, plural

Cuts = tuple[Cut, ...]
AnyTurn = TypeVar("AnyTurn", AdaBoostTurn, ResidualTurn)

GRIPS = "Upright cut", "Level cut"
LEAST_VOTE = 0.01
LEAST_FALL = 0.05
"""A smaller fall in the mean squared error is lost in the caption's rounding."""


class _WeakLearner(HandsOn, Generic[AnyTurn]):
    """The grips, buttons and examples of both games. Stumps are placed on `axes`."""

    canvas: Canvas

    def __init__(self, first: AnyTurn, axes: Axes, most: int, shown: list[int], how: str) -> None:
        self.first: AnyTurn = first
        self.axes, self.most = axes, most
        self.turn: Any = lru_cache(maxsize=4 * most)(self._turn)
        self.line = moving_line(self.canvas, axes, c=INK, lw=1.5, ls="--", zorder=5)
        look = {"ls": "", "marker": "D", "ms": 10, "mec": INK, "zorder": 6, "clip_on": False}
        attributes = sorted({cut.attribute for cut in first.candidates})
        self.grips = {at: moving_line(self.canvas, axes, **look) for at in attributes}
        self.extras = [
            self.action("Accept this stump", self.accepted),
            self.action("Move to the best", self.improved),
        ]
        examples: dict[str, Cuts] = {"a first try": (self._middle(attributes[0]),)}
        done: Cuts = ()
        for count in range(1, min(max(shown), most) + 1):
            done = (*done, self.turn(done).best_cut)
            if count in shown:
                examples[f"round {count}, best stump"] = done
            if self._obstacle(done):
                break
        super().__init__(cuts=Work("Stumps", how, examples))

    def touched(self, touch: Touch) -> Cuts:
        cuts: Cuts = self.work.value
        attribute = cuts[-1].attribute if touch.handle is None else GRIPS.index(touch.handle)
        return (*cuts[:-1], self.first.nearest_cut(attribute, (touch.x, touch.y)[attribute]))

    def accepted(self) -> Cuts:
        """The next round starts with the cut where it is, to show what has changed around it."""
        cuts: Cuts = self.work.value
        if obstacle := self._obstacle(cuts):
            raise CourseError(obstacle)
        return (*cuts, cuts[-1])

    def improved(self) -> Cuts:
        done: Cuts = self.work.value[:-1]
        return (*done, self.turn(done).best_cut)

    def _obstacle(self, cuts: Cuts) -> str | None:
        """Why no round can follow the last of these cuts."""
        last = f"Round {self.most} is the last. Press Undo, or Start again."
        if len(cuts) >= self.most:
            return last
        # The algorithm's own stump is always allowed, however little it helps.
        return None if cuts[-1] == self.turn(cuts[:-1]).best_cut else self._waste(cuts)

    def _waste(self, cuts: Cuts) -> str | None:
        """Why the last of these cuts would waste its round."""
        raise NotImplementedError

    def _turn(self, done: Cuts) -> AnyTurn:
        return self.turn(done[:-1]).accepting(done[-1]) if done else self.first

    def _middle(self, attribute: int) -> Cut:
        limits = (self.axes.get_xlim(), self.axes.get_ylim())[attribute]
        return self.first.nearest_cut(attribute, sum(limits) / 2)

    def _surface(self, cut: Cut, alt: str) -> Surface:
        """The picture with the cut on it. The other attribute's grip waits, hollow, at the edge."""
        limits, handles = (self.axes.get_xlim(), self.axes.get_ylim()), []
        for attribute, grip in self.grips.items():
            active = attribute == cut.attribute
            place = (cut if active else self._middle(attribute)).threshold
            low, high = limits[1 - attribute]
            order = -1 if attribute else 1  # a level cut has its threshold second
            x, y = (place, high - 0.04 * (high - low))[::order]
            grip.set(data=([x], [y]), mfc=ACCENT if active else "white")
            handles.append(Handle(GRIPS[attribute], GRIPS[attribute], x, y))
            if active:
                self.line.set_data(*([place, place], [low, high])[::order])
        return on_axes(self.canvas.picture(alt), self.axes, handles, open=True)


class AdaBoostExplorer(_WeakLearner[AdaBoostTurn]):
    """Place a stump on the weighted rows, accept it, and see the weights change.

    Give X, of two numeric attributes, and y to play on a table of your own.
    """

    def __init__(self, X: Table = None, y: Column = None, rounds: int = 20) -> None:
        if X is None:
            X, y = parted(datasets.moons(40, 0.2))
        self.canvas = canvas = Canvas(2)
        self.stump = WeightedRegions(canvas, canvas.axes[0], X, y, area=40, edge=INK, margin=0.12)
        self.together = Regions(canvas, canvas.axes[1], X, y, size=6, margin=0.12, resolution=120)
        outline(self.together)
        look = {"ls": "", "marker": "o", "ms": 11, "mfc": "none", "mec": INK, "zorder": 4}
        self.missed = moving_line(canvas, canvas.axes[1], **look)
        above_legend = 8 + 18 * math.ceil(len(self.stump.classes) / 4)  # four classes to a line
        for axes, title in zip(canvas.axes, ["Your stump", "All your stumps"], strict=True):
            axes.set_title(title, loc="left", fontsize=11, pad=above_legend)
            if legend := axes.get_legend():  # long names must not squeeze the panels
                legend.set_in_layout(False)
        self.model = AdaBoost(n_estimators=rounds).fit(X, y)
        how = "Drag either diamond to place an upright or a level cut, and then accept your stump."
        super().__init__(AdaBoostTurn(self.model), canvas.axes[0], rounds, [1, 2, 3, 4, 5], how)

    def _obstacle(self, cuts: Cuts) -> str | None:
        one = self.turn(cuts).done[-1]
        if one.error == 0:
            return "This stump makes no mistake, so boosting is finished."
        if one.vote == 0:
            return "This stump is no better than guessing, and gets no vote. Try another cut."
        return super()._obstacle(cuts)

    def _waste(self, cuts: Cuts) -> str | None:
        *earlier, one = self.turn(cuts).done
        if earlier and cuts[-1] == cuts[-2]:
            again = weighted_error(one.weights, earlier[-1].wrong)
            return (
                "You have just accepted a stump with this cut. Its mistakes have grown heavier, so "
                f"that stump now has ε = {number(again)}, which is no better than guessing. "
                "(The ε below is lower if one side has changed its class.) This is how AdaBoost "
                "makes each stump differ from the last. Move the cut."
            )
        if one.vote < LEAST_VOTE:
            return (
                f"With ε = {number(one.error)}, this stump is hardly better than guessing. Its "
                f"vote, α = {number(one.vote)}, would change almost nothing. Try another cut."
            )
        return None

    def _success(self, cuts: Cuts) -> str:
        """An opening for the caption, once no training row is wrong."""
        training = self.model.training_
        for stumps, words in (
            (cuts[:-1], "Your accepted stumps get"),
            (cuts, "With this stump, you get"),
        ):
            if stumps and (self.turn(stumps).model._predict_codes(training.X) == training.y).all():
                return f"**{words} every training row right.** "
        return ""

    def frame(self, cuts: Cuts) -> Frame:
        turn, cut = self.turn(cuts[:-1]), cuts[-1]
        after = self.turn(cuts)
        one, best = after.done[-1], self.turn((*cuts[:-1], turn.best_cut)).done[-1]
        self.stump.paint_model(one.member)
        self.stump.weigh(one.weights, ringed=one.wrong)
        self.together.paint_model(after.model)
        missed = after.model._predict_codes(self.together.points) != self.together.codes
        self.missed.set_data(*self.together.points[missed].T)
        yours, lowest = turn.candidates[cut], turn.candidates[turn.best_cut]
        words = self._success(cuts) + (
            f"Round {len(cuts)}. Your stump is wrong on {plural(one.wrong.sum(), 'row')}: "
            f"ε = **{number(one.error)}** (Gini {number(yours.impurity)}), so α = "
            f"{number(one.vote)}. The best by Gini has ε = **{number(best.error)}** (Gini "
            f"{number(lowest.impurity)}). Together your stumps get **{missed.sum()} of "
            f"{len(missed)}** rows wrong."
        )
        alt = f"A stump that asks {yours.conditions[0]}, on rows sized by weight; and all stumps."
        return Frame([self._surface(cut, alt)], words)


class ResidualExplorer(_WeakLearner[ResidualTurn]):
    """Place a stump on the residuals, accept it, and see them shrink."""

    def __init__(self) -> None:
        self.cars = cars = Cars()
        self.canvas = canvas = Canvas(2)
        left, right = canvas.axes
        self.coming = moving_line(canvas, right, c=GREEN, lw=2, ls=":", label="next")
        self.prediction = cars.plot(canvas, right)
        left.set(xlim=right.get_xlim(), ylim=(-22, 28), xlabel=WEIGHT, ylabel="residual (mpg)")
        left.axhline(0, c=GREY, lw=0.8)
        self.dots = moving_line(canvas, left, ls="", marker="o", c=ACCENT, ms=4, label="residuals")
        self.stump = moving_line(canvas, left, c=GREEN, lw=2.5, label="your stump")
        legend_above(left)
        first = GradientBoostingRegressor(1, 0.5, max_depth=1).fit(cars.X, cars.y).round(1)
        how = "Drag the diamond to place the cut, and then accept your stump."
        super().__init__(ResidualTurn(first), left, 30, [1, 2, 3], how)

    def _waste(self, cuts: Cuts) -> str | None:
        """Unlike in AdaBoost, the same cut can help twice: only η of its stump was added."""
        one = self.turn(cuts).done[-1]
        if one.loss_before - one.loss_after >= LEAST_FALL:
            return None
        return (
            "The mean residual is already close to 0 on both sides of this cut, so this stump "
            "would change almost nothing. Try another cut."
        )

    def frame(self, cuts: Cuts) -> Frame:
        turn, cut, line = self.turn(cuts[:-1]), cuts[-1], self.cars.line
        after = self.turn(cuts)
        one, best = after.done[-1], self.turn((*cuts[:-1], turn.best_cut)).done[-1]
        self.dots.set_data(self.cars.x, one.residuals[0])
        self.stump.set_data(line, one.trees[0].predict(line[:, None]))
        self.prediction.set_data(line, turn.predict(line[:, None]))
        self.coming.set_data(line, after.predict(line[:, None]))
        light, heavy = one.leaves()
        words = (
            f"Round {len(cuts)}. Your stump says {number(light.value, 1)} where "
            f"{md(light.node.condition)}, and {number(heavy.value, 1)} elsewhere. Adding "
            f"η = {one.learning_rate} of it takes the mean squared error from "
            f"{number(one.loss_before, 1)} to **{number(one.loss_after, 1)}**. The best stump "
            f"takes it to **{number(best.loss_after, 1)}**."
        )
        alt = "A stump on the residuals, beside the prediction before and after it is added."
        return Frame([self._surface(cut, alt)], words)
