"""Sliders that choose one threshold on a curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from course_lib.evaluation import RocCurve
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder
from course_lib.explorers.evaluation.examples import two_hundred_patients
from course_lib.explorers.evaluation.matrices import share
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.curves import POINT, cost_steps, roc_axes, thinned
from course_lib.figures.evaluation.matrix import FILLS, draw_matrix
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK
from course_lib.worked.evaluation.curves import threshold_names
from course_lib.worked.text import md, number, trimmed


def _roc_with_point(canvas: Canvas, axes: Axes, curve: RocCurve) -> Line2D:
    roc_axes(axes)
    axes.plot(*thinned(curve.fpr, curve.tpr), color=GREEN, lw=2)
    return canvas.moving(axes.plot([], [], **POINT)[0])


class ThresholdExplorer(Explorer):
    """One threshold, seen in the score histograms, on the ROC curve and in the matrix."""

    shares = (2, 1)

    def __init__(self, curve: RocCurve | None = None) -> None:
        self.curve = two_hundred_patients() if curve is None else curve
        scores = self.curve.thresholds[1:]
        low, high = (0.0, 1.0) if scores[-1] >= 0 and scores[0] <= 1 else (scores[-1], scores[0])
        low, high = (low, high) if low < high else (low - 1, high + 1)
        self.canvas = Canvas(2, width=720, height=330, width_ratios=(4, 3))
        self._histograms(self.canvas.axes[0], low, high)
        self.point = _roc_with_point(self.canvas, self.canvas.axes[1], self.curve)
        decimals = max(0, 2 - int(np.floor(np.log10(high - low))))
        stops = [number(stop, decimals) for stop in np.linspace(low, high, 101)]
        rungs = {text: float(text) for text in stops}
        super().__init__(
            threshold=ladder("Threshold", rungs, list(rungs.values())[len(rungs) // 2])
        )

    def _histograms(self, axes: Axes, low: float, high: float) -> None:
        """Positive rows stand above the axis and negative rows hang below, making four corners."""
        curve, edges, moving = self.curve, np.linspace(low, high, 21), self.canvas.moving
        up = np.histogram(curve.thresholds[1:], edges, weights=curve.positives)[0]
        down = np.histogram(curve.thresholds[1:], edges, weights=curve.negatives)[0]
        axes.stairs(up, edges, fill=True, color=FILLS["TP"])
        axes.stairs(-down, edges, fill=True, color=FILLS["FP"])
        reach = 1.35 * max(up.max(), down.max())
        axes.axhline(0, color=INK, lw=0.8)
        axes.set(xlim=(low, high), ylim=(-reach, reach), xlabel="Score")
        axes.set_ylabel(f"Rows, by actual class\n{curve.negative} below, {curve.positive} above")
        axes.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
        self.veil = Rectangle((low, -0.78 * reach), 0, 1.56 * reach, fc="white", alpha=0.65)
        moving(axes.add_patch(self.veil))
        self.line = moving(axes.axvline(low, color=ACCENT, lw=2.5))
        corners = {"FN": (0.07, 0.94), "TP": (0.93, 0.94), "TN": (0.07, 0.05), "FP": (0.93, 0.05)}
        for name, place in corners.items():
            axes.text(
                *place, name, transform=axes.transAxes, ha="center", va="center", weight="bold"
            )

    def frame(self, threshold: float) -> Frame:
        matrix = self.curve.matrix_at(threshold)
        four = matrix.outcomes()
        tpr, fpr = four.recall(), four.false_positive_rate()
        self.veil.set_width(threshold - self.veil.get_x())
        self.line.set_xdata([threshold, threshold])
        self.point.set_data([fpr], [tpr])
        caption = (
            f"Scores of {threshold:g} or more are predicted {md(self.curve.positive)}. "
            f"TPR = {share(four.tp, four.fn, tpr)} and FPR = {share(four.fp, four.tn, fpr)}."
        )
        alt = "Histograms of the two classes' scores, cut by the threshold, and its ROC point."
        return Frame([self.canvas.picture(alt), draw_matrix(matrix)], caption)


class CostExplorer(Explorer):
    """Price a miss against a false alarm, and see the cheapest threshold move."""

    def __init__(self, curve: RocCurve | None = None, fn_cost: float = 1) -> None:
        self.curve = two_hundred_patients() if curve is None else curve
        self.canvas = Canvas(2, width=880, height=340, width_ratios=(5, 3))
        axes, moving = self.canvas.axes[0], self.canvas.moving
        equal = self.curve.cheapest()
        thresholds, costs = cost_steps(equal)
        axes.plot(min(equal.threshold, thresholds[-1]), equal.cost, "o", c=GREY, mfc="none", ms=9)
        label = "if a miss costs 1"
        axes.plot(*thinned(thresholds, costs), ":", color=GREY, drawstyle="steps-pre", label=label)
        label = "at the chosen cost of a miss"
        (line,) = axes.plot([], [], color=INK, lw=2, drawstyle="steps-pre", label=label)
        axes.legend(loc="upper left", frameon=False, fontsize=9)
        self.costs = moving(line)
        self.least = moving(axes.plot([], [], clip_on=False, **POINT)[0])
        # Room for the whole opening curve, and for the least cost of any other, which is never
        # above that of predicting every row positive.
        top = max(1.05 * self.curve.cheapest(1, fn_cost).costs.max(), 1.6 * self.curve.n_negative)
        axes.set(xlim=thresholds[[0, -1]], ylim=(0, top))
        axes.set(xlabel="Threshold", ylabel="Total cost")
        self.point = _roc_with_point(self.canvas, self.canvas.axes[1], self.curve)
        prices = sorted({0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, fn_cost})
        super().__init__(fn_cost=ladder("Cost of a miss", prices, fn_cost))

    def frame(self, fn_cost: float) -> Frame:
        choice = self.curve.cheapest(1, fn_cost)
        thresholds, costs = cost_steps(choice)
        self.costs.set_data(*thinned(thresholds, costs))
        self.least.set_data([min(choice.threshold, thresholds[-1])], [choice.cost])
        four = choice.matrix.outcomes()
        self.point.set_data([four.false_positive_rate()], [four.recall()])
        (threshold,) = threshold_names(self.curve, [choice.step])
        caption = (
            f"A false alarm costs 1. The cheapest threshold is **{threshold}**, "
            f"with FP = {four.fp} and FN = {four.fn}. They cost {four.fp} + "
            f"{fn_cost:g} × {four.fn} = "
            f"**{trimmed(choice.cost)}**."
        )
        alt = "Cost against the threshold, and the cheapest point on the ROC curve."
        return Frame([self.canvas.picture(alt)], caption)
