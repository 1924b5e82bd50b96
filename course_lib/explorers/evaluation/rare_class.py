"""Sliders for a rare class: a class weight, a calibration by hand, and a threshold by group."""

import numpy as np

from course_lib.arrays import Bools, Floats
from course_lib.encoding import Column
from course_lib.evaluation import (
    Outcomes,
    brier_score,
    confusion_matrix,
    reliability,
    roc_auc,
    roc_curve,
)
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.evaluation.curves import roc_axes
from course_lib.figures.evaluation.rare_class import reliability_axes
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PINK, class_styles
from course_lib.frozen import Stream
from course_lib.linear import LogisticRegression, logit, sigmoid
from course_lib.worked.text import number, percent


def made_up_crashes(n: int = 1000) -> tuple[Floats, Floats, Bools]:
    """Each crash's severity from 0 to 10, its true chance of death, and what happened."""
    stream = Stream("rare class")
    severity = 10 * (1 - stream.uniform(n) ** 0.4)
    chance = sigmoid(0.8 * severity - 6.5)
    return severity, chance, stream.uniform(n) < chance


class WeightExplorer(Explorer):
    """Does a class weight draw another boundary than a lower threshold does?"""

    def __init__(self) -> None:
        self.severity, _, self.died = made_up_crashes()
        self.across = np.linspace(0, 10, 501)
        self.plain = self.fitted(weight=1)
        self.canvas = canvas = Canvas(width=600, height=370)
        axes = canvas.axes[0]
        nudge = 0.08 * Stream("nudge").uniform(len(self.died))
        for lane, (colour, marker) in enumerate(class_styles(["No", "Yes"])):
            own = self.died == lane
            axes.plot(self.severity[own], 1.15 * lane - 0.11 + nudge[own], marker, c=colour, ms=3)
        axes.plot(self.across, self.plain, color=INK, lw=2, label="plain")
        self.curve = moving_line(canvas, axes, color=GREEN, lw=2.5, ls="--", label="weighted")
        self.cuts = [moving_line(canvas, axes, color=c, lw=1.2) for c in (INK, GREEN)]
        self.points = moving_line(canvas, axes, color=ACCENT, marker="o", ls="", ms=8)
        axes.set(xlim=(0, 10), xlabel="Severity of a made-up crash", ylabel="Probability of death")
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.text(10.1, -0.1, "lived")
        axes.text(10.1, 1.05, "died")
        self.level = canvas.moving(axes.text(0.1, 0, ""))
        axes.legend(loc="upper left", bbox_to_anchor=(0, 0.9), frameon=False)
        super().__init__(weight=ladder("Weight of a death", [1, 2, 4, 9, 19, 49], 19))

    def fitted(self, weight: int) -> Floats:
        """The curve of a logistic regression for which each death is repeated `weight` times."""
        rows = np.arange(len(self.died)).repeat(np.where(self.died, weight, 1))
        model = LogisticRegression().fit(self.severity[rows, None], self.died[rows])
        return np.asarray(model.predict_proba(self.across[:, None]))[:, 1]

    def frame(self, weight: int) -> Frame:
        weighted, thresholds = self.fitted(weight), [1 / (1 + weight), 0.5]
        self.curve.set_data(self.across, weighted)
        places = [
            float(np.interp(threshold, p, self.across))
            for threshold, p in zip(thresholds, (self.plain, weighted), strict=True)
        ]
        for cut, place, threshold in zip(self.cuts, places, thresholds, strict=True):
            cut.set_data([0, place, place], [threshold, threshold, -0.12])
        self.points.set_data(places, thresholds)
        self.level.set(text=f"1/{1 + weight}", y=thresholds[0] + 0.02)
        caption = (
            f"The weighted model reaches 0.5 at a severity of **{number(places[1], 1)}**. The "
            f"plain one reaches 1/{1 + weight} at **{number(places[0], 1)}**."
        )
        return Frame([self.canvas.picture("Two sigmoids, each cut at its own threshold.")], caption)


class PlattExplorer(Explorer):
    """Which slope and intercept turn these scores into probabilities that can be believed?"""

    def __init__(self, actual: Column = None, scores: Column = None) -> None:
        if actual is None:
            _, chance, actual = made_up_crashes()
            scores = logit(chance) / 4
        self.actual, self.scores = np.asarray(actual), np.asarray(scores)
        self.auc = roc_auc(self.actual, self.scores)
        self.canvas = canvas = Canvas(2, width=820, height=350)
        mapping, diagram = canvas.axes
        self.across = np.linspace(self.scores.min() - 0.1, self.scores.max() + 1, 80)
        groups = np.array_split(np.argsort(self.scores), min(10, len(self.scores)))
        means = [(self.scores[own].mean(), self.actual[own].mean()) for own in groups]
        mapping.plot(*np.transpose(means), "o", color=INK, ms=5, label="real share")
        mapping.legend(loc="upper left", frameon=False, handletextpad=0, borderpad=0)
        mapping.set(xlim=self.across[[0, -1]], ylim=(-0.03, 1))
        mapping.set(xlabel="Score, s", ylabel="Probability")
        mapping.set_title("p = σ(a s + b)", size=10)
        reliability_axes(diagram, stretched=True)
        diagram.set_title("Reliability", size=10)
        self.curve = moving_line(canvas, mapping, color=GREEN, lw=2.5)
        self.points = moving_line(canvas, diagram, color=GREEN, marker="s", ms=5)
        super().__init__(
            a=slider("Slope a", 0.5, 8, 1, 0.5), b=slider("Intercept b", -3, 3, 0, 0.5)
        )

    def frame(self, a: float, b: float) -> Frame:
        p = sigmoid(a * self.scores + b)
        points = reliability(self.actual, p, 10, "quantile")
        self.curve.set_data(self.across, sigmoid(a * self.across + b))
        self.points.set_data(points.predicted, points.observed)
        caption = (
            f"The Brier score is **{number(brier_score(self.actual, p))}**. The order of the rows "
            f"never changes, so the AUC stays at {number(self.auc)}."
        )
        return Frame([self.canvas.picture("A sigmoid, and its reliability diagram.")], caption)


MEASURES = {
    "Recall": Outcomes.recall,
    "Precision": Outcomes.precision,
    "False positive rate": Outcomes.false_positive_rate,
}
THRESHOLDS = [0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2]
USUAL = 0.05


class GroupExplorer(Explorer):
    """Can a threshold of their own give older drivers the same three rates as the others?"""

    def __init__(self, actual: Column = None, p: Column = None, older: Column = None) -> None:
        if actual is None:
            severity, p, actual = made_up_crashes()
            older = severity + 3 * Stream("age").normal(len(severity)) > 6
        self.actual, self.p, self.older = np.asarray(actual), np.asarray(p), np.asarray(older)
        self.others = self.rates(~self.older, USUAL)
        self.canvas = canvas = Canvas(2, width=900, height=350, width_ratios=[2, 3])
        (plane, axes), places = canvas.axes, np.arange(len(MEASURES))
        roc_axes(plane)
        plane.set(ylabel="Recall")
        for name, group, colour in (("younger", ~self.older, GREY), ("older", self.older, PINK)):
            curve = roc_curve(self.actual[group] == 1, self.p[group])
            plane.plot(curve.fpr, curve.tpr, c=colour, lw=2, label=f"{name} {number(curve.auc, 2)}")
        plane.legend(title="AUC", loc="lower right", fontsize=9, handlelength=1, borderaxespad=0)
        plane.plot(self.others[2], self.others[0], "o", color=GREY, mec=INK, ms=9)
        self.point = moving_line(canvas, plane, color=PINK, marker="D", mec=INK, ms=8)
        fixed = axes.bar(places - 0.2, self.others, 0.38, color=GREY, label=f"younger, at {USUAL}")
        axes.bar_label(fixed, [percent(rate) for rate in self.others])
        bars = axes.bar(places + 0.2, 0, 0.38, color=PINK, label="older")
        self.bars = [canvas.moving(bar) for bar in bars]
        self.labels = [canvas.moving(axes.text(at + 0.2, 0, "", ha="center")) for at in places]
        axes.set(ylim=(0, 1.1), ylabel="Rate")
        axes.set_xticks(places, list(MEASURES))
        axes.legend(loc="upper right", frameon=False)
        super().__init__(threshold=ladder("Threshold for older drivers", THRESHOLDS, USUAL))

    def rates(self, group: Bools, threshold: float) -> list[float]:
        four = confusion_matrix(self.actual[group] == 1, self.p[group] >= threshold).outcomes()
        return [measure(four) for measure in MEASURES.values()]

    def frame(self, threshold: float) -> Frame:
        rates = self.rates(self.older, threshold)
        for bar, label, rate in zip(self.bars, self.labels, rates, strict=True):
            bar.set_height(rate)
            label.set(text=percent(rate), y=rate + 0.012)
        self.point.set_data([rates[2]], [rates[0]])
        pairs = zip(MEASURES, rates, self.others, strict=True)
        said = (
            f"{name.lower()} {percent(other)} and **{percent(own)}**" for name, own, other in pairs
        )
        caption = f"Younger and older: {'; '.join(said)}."
        return Frame([self.canvas.picture("Two groups' ROC curves and three rates.")], caption)
