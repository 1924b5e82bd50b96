"""Sliders on whole curves: how one is built, and what does and does not change it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from course_lib.evaluation import PrecisionRecallCurve, RocCurve, roc_curve
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.explorers.evaluation.examples import bell, ten_patients
from course_lib.explorers.evaluation.matrices import share
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.curves import (
    AREA,
    GUESS,
    POINT,
    outline_under,
    precision_steps,
    roc_axes,
    unit_square,
)
from course_lib.figures.evaluation.roc_ideas import fraction_axes
from course_lib.figures.palette import ACCENT, BLUE, GREEN, GREY, INK, ORANGE, PALE, class_styles
from course_lib.worked.text import number, percent, trimmed


class StaircaseExplorer(Explorer):
    """Build the ROC curve of ten patients, from the highest score down."""

    def __init__(self, step: int = 0) -> None:
        self.curve = curve = ten_patients()
        self.canvas = Canvas(2, width=1020, height=350, width_ratios=(6, 5))
        rows, axes = self.canvas.axes
        self._line_up(rows)
        fraction_axes(axes, curve)
        axes.grid(color=PALE)
        moving = self.canvas.moving
        self.area = moving(axes.fill([0], [0], color=GREEN, alpha=0.18, lw=0)[0])
        self.path = moving(axes.plot([], [], "o-", color=GREEN, lw=2.5, ms=5)[0])
        self.point = moving(axes.plot([], [], **POINT)[0])
        super().__init__(step=slider("Step", 0, len(curve.tp) - 1, step))

    def _line_up(self, axes: Axes) -> None:
        """The patients as lollipops, in order of score."""
        curve = self.curve
        counts = np.column_stack([curve.positives, curve.negatives]).ravel()
        scores = np.repeat(np.repeat(curve.thresholds[1:], 2), counts)
        classes = np.repeat(["Yes", "No"] * len(curve.positives), counts)
        ranks = np.arange(1, len(scores) + 1)
        axes.vlines(ranks, 0, scores, color=PALE, lw=2)
        for name, style in zip(["Yes", "No"], class_styles(["Yes", "No"]), strict=True):
            own = classes == name
            axes.plot(ranks[own], scores[own], style.marker, color=style.colour, ms=11, label=name)
        axes.set(xlabel="Patient, by falling score", ylabel="Score", xticks=ranks, ylim=(0, 1.08))
        axes.set_xlim(0.4, len(ranks) + 0.6)
        axes.legend(title="Disease", loc="upper right", framealpha=1, handletextpad=0)
        self.taken = Rectangle((0.4, 0), 0, 1.08, color=ACCENT, alpha=0.1, lw=0)
        self.canvas.moving(axes.add_patch(self.taken))
        self.line = self.canvas.moving(axes.plot([], [], color=ACCENT, lw=1.5)[0])

    def frame(self, step: int) -> Frame:
        curve = self.curve
        fpr, tpr = curve.fpr[: step + 1], curve.tpr[: step + 1]
        tp, fp, threshold = int(curve.tp[step]), int(curve.fp[step]), curve.thresholds[step]
        self.taken.set_width(tp + fp + 0.1)
        self.line.set_data([0.4, tp + fp + 0.5], [min(threshold, 1.04)] * 2)
        self.area.set_xy(outline_under(fpr, tpr))
        self.path.set_data(fpr, tpr)
        self.point.set_data(fpr[-1:], tpr[-1:])
        P, N = curve.n_positive, curve.n_negative
        caption = (
            f"{self._move(step)} TPR = {share(tp, P - tp, tpr[-1])} and "
            f"FPR = {share(fp, N - fp, fpr[-1])}. "
            f"Area so far: **{trimmed(curve.strips[:step].sum())}** of {P * N} squares."
        )
        alt = "Ten patients in order of score, and their ROC curve up to this step."
        return Frame([self.canvas.picture(alt)], caption)

    def _move(self, step: int) -> str:
        if step == 0:
            return "The threshold is above every score, so nobody is predicted Yes."
        up, right = self.curve.positives[step - 1], self.curve.negatives[step - 1]
        move = "a Yes, so go **up**" if up else "a No, so go **right**"
        if up and right:
            move = "a Yes and a No together, so go **diagonally**"
        return f"The threshold {self.curve.thresholds[step]:g} takes in {move}."


class SeparationExplorer(Explorer):
    """Pull two classes' scores apart, in either direction, and watch the area."""

    def __init__(self) -> None:
        self.bell = bell(300)
        self.actual = np.repeat([True, False], len(self.bell))
        self.canvas = Canvas(2, width=880, height=340, width_ratios=(5, 3))
        (hills, axes), moving = self.canvas.axes, self.canvas.moving
        across = np.linspace(-3.5, 3.5, 60)
        self.hill = outline_under(across, np.exp(-(across**2) / 2))
        self.hills = [
            moving(
                hills.fill([0], [0], fc=(colour, 0.4), ec=colour, ls=dashes, lw=2, label=name)[0]
            )
            for name, colour, dashes in (("Yes", ORANGE, "-"), ("No", BLUE, "--"))
        ]
        hills.set(xlim=(-6.5, 6.5), ylim=(0, 1.3), yticks=[], xlabel="Score")
        hills.set_ylabel("How common")
        hills.legend(loc="upper center", ncols=2, frameon=False)
        roc_axes(axes)
        self.area = moving(axes.fill([0], [0], color=GREEN, alpha=0.18, lw=0)[0])
        self.path = moving(axes.plot([], [], color=GREEN, lw=2.5)[0])
        super().__init__(separation=slider("Mean of Yes minus mean of No", -6.0, 6.0, 2.0, 0.25))

    def frame(self, separation: float) -> Frame:
        shifts = (separation / 2, -separation / 2)
        curve = roc_curve(self.actual, np.concatenate([self.bell + shift for shift in shifts]))
        for hill, shift in zip(self.hills, shifts, strict=True):
            hill.set_xy(self.hill + np.array([shift, 0]))
        self.area.set_xy(outline_under(curve.fpr, curve.tpr))
        self.path.set_data(curve.fpr, curve.tpr)
        verdict = "The scores are **reversed**: Yes tends to score lower." * (separation < 0)
        verdict += "The scores say **nothing** about the class." * (separation == 0)
        caption = (
            f"AUC = **{number(curve.auc)}**: a random Yes outscores a random No "
            f"{percent(curve.auc, 1)} of the time. {verdict}"
        )
        alt = "The scores of two classes as bell curves, and their ROC curve."
        return Frame([self.canvas.picture(alt)], caption)


class ImbalanceExplorer(Explorer):
    """Copy every negative row many times: ROC stays put, and precision falls."""

    def __init__(self, copies: int = 1) -> None:
        scores = np.concatenate([bell(100) + 2, bell(100)])
        self.roc = roc = roc_curve(np.repeat([True, False], 100), scores)
        self.step = int(np.argmax(roc.tp == 80))
        self.canvas = Canvas(2, width=800, height=350)
        (left, right), moving = self.canvas.axes, self.canvas.moving
        roc_axes(left)
        left.fill(*outline_under(roc.fpr, roc.tpr).T, color=AREA, lw=0)
        left.plot(roc.fpr, roc.tpr, color=GREEN, lw=2.5)
        left.plot(roc.fpr[self.step], roc.tpr[self.step], **POINT)
        unit_square(right, "Recall", "Precision")
        for axes, title in ((left, "ROC"), (right, "Precision-recall")):
            axes.set_title(title, fontsize=11, color=INK)
        even = PrecisionRecallCurve(roc.thresholds, roc.tp, roc.fp, roc.positive, roc.negative)
        moving(right.plot(*precision_steps(even), color=GREY, ls=":", lw=2, zorder=3)[0])
        right.text(1.04, 0.99, "no copies", color=GREY, size=9, ha="right", va="center")
        self.area = moving(right.fill([0], [0], color=AREA, lw=0)[0])
        self.guess = moving(right.plot([], [], **GUESS)[0])
        self.path = moving(right.plot([], [], color=GREEN, lw=2.5)[0])
        self.point = moving(right.plot([], [], **POINT)[0])
        rungs = [1, 2, 3, 5, 10, 20, 30, 50, 100]
        super().__init__(copies=ladder("Negatives per positive", rungs, copies))

    def frame(self, copies: int) -> Frame:
        roc, at = self.roc, self.step
        record = (roc.thresholds, roc.tp, copies * roc.fp, roc.positive, roc.negative)
        curve = PrecisionRecallCurve(*record)
        recall, precision = precision_steps(curve)
        self.area.set_xy(outline_under(recall, precision))
        self.guess.set_data([0, 1], [curve.prevalence] * 2)
        self.path.set_data(recall, precision)
        self.point.set_data([curve.recall[at]], [curve.precision[at]])
        caption = (
            f"100 positive rows and {curve.n_negative:,} negative. AUC = "
            f"**{number(RocCurve(*record).auc)}**; average precision = "
            f"**{number(curve.average_precision)}**. At the marked threshold, TP = {curve.tp[at]} "
            f"and FP = {curve.fp[at]:,}, so precision is **{number(curve.precision[at])}**."
        )
        alt = "The ROC curve and the precision-recall curve of the same scores."
        return Frame([self.canvas.picture(alt)], caption)
