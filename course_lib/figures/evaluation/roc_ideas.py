"""Diagrams that explain a ROC curve: its landmarks, its area, and what a score should mean."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.errors import CourseError
from course_lib.evaluation import RocCurve
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.curves import AREA, GUESS, POINT, roc_axes, unit_square
from course_lib.figures.palette import ACCENT, BLUE, GREEN, GREY, INK, ORANGE, tint
from course_lib.linear import sigmoid
from course_lib.picture import Picture
from course_lib.worked.text import number, percent, trimmed

MOST_OF_A_CLASS = 12


def draw_landmarks(curve: RocCurve, thresholds: Sequence[float]) -> Picture:
    """Some thresholds on a curve, beside the corners of the square and two guessers."""
    canvas = Canvas(2, width=900, height=420)
    model, corners = canvas.axes
    for axes, title in ((model, "One model at several thresholds"), (corners, "Landmarks")):
        roc_axes(axes)
        axes.set_title(title, size=10)
    model.plot(curve.fpr, curve.tpr, color=GREEN, lw=2)
    marked = []
    for threshold in thresholds:
        at = curve.step_at(threshold)
        _mark(model, curve.fpr[at], curve.tpr[at], f"{threshold:g}", (7, -12))
        marked.append(f"{threshold:g} at ({number(curve.fpr[at], 2)}, {number(curve.tpr[at], 2)})")
    _mark(corners, 0, 1, "perfect", (8, -3))
    _mark(corners, 0, 0, "always No", (10, -3))
    _mark(corners, 1, 1, "always Yes", (-10, -3))
    for chance, offset in ((0.3, (8, -16)), (0.7, (-8, 2))):
        _mark(corners, chance, chance, f"Yes at random,\n{percent(chance)} of the time", offset)
    return canvas.drawing(
        f"A ROC curve, with the thresholds {'; '.join(marked)}. Beside it, a perfect model is at "
        "(0, 1), always No at (0, 0), always Yes at (1, 1), and guessers lie on the diagonal."
    )


def _mark(axes: Axes, x: float, y: float, words: str, offset: tuple[int, int]) -> None:
    axes.plot(x, y, "o", color=ACCENT, ms=7, zorder=5)
    side = "left" if offset[0] > 0 else "right"
    axes.annotate(words, (x, y), offset, textcoords="offset points", ha=side, size=9)


def draw_trapeziums(curve: RocCurve) -> Picture:
    """A short curve over its strips, each with its area. Level strips side by side are joined."""
    _check_short(curve)
    canvas = Canvas(width=560, height=400)
    axes = canvas.axes[0]
    fraction_axes(axes, curve)
    level = (curve.positives[:-1] == 0) & (curve.positives[1:] == 0)
    corners = np.flatnonzero(np.r_[True, ~level, True])
    areas = np.add.reduceat(curve.strips, corners[:-1]) / (curve.n_positive * curve.n_negative)
    written = []
    for start, end, area in zip(corners[:-1], corners[1:], areas, strict=True):
        if area:
            x, y = curve.fpr[[start, end]], curve.tpr[[start, end]]
            axes.fill_between(x, y, fc=AREA, ec=GREEN, lw=1)
            written.append(number(area))
            axes.text(x.mean(), y.mean() / 2, written[-1], ha="center", size=10)
    axes.plot(curve.fpr, curve.tpr, "o-", color=GREEN, lw=2.5, ms=5)
    added = f"{' + '.join(written)} = " if len(written) > 1 else ""
    axes.set_title(f"AUC = {added}{number(curve.auc)}", size=10, wrap=True)
    return canvas.drawing(f"A ROC curve over its strips. {axes.get_title()}.")


def _check_short(curve: RocCurve) -> None:
    if (most := max(curve.n_positive, curve.n_negative)) > MOST_OF_A_CLASS:
        raise CourseError(
            f"One class has {most:,} rows, and this picture has room for {MOST_OF_A_CLASS}; use "
            "draw(curve) for a longer curve."
        )


def fraction_axes(axes: Axes, curve: RocCurve) -> None:
    """ROC axes with a tick for each row, on which a pair of rows is a square."""
    unit_square(axes, "False positive rate", "True positive rate")
    for axis, count in ((axes.xaxis, curve.n_negative), (axes.yaxis, curve.n_positive)):
        names = ["0", *(f"{at}/{count}" for at in range(1, count)), "1"]
        axis.set_ticks(np.linspace(0, 1, count + 1), names, fontsize=9)
    axes.set_box_aspect(curve.n_positive / curve.n_negative)


def draw_pairs(curve: RocCurve) -> Picture:
    """A short curve on its grid. Each square says whether its pair of rows is in order."""
    _check_short(curve)
    canvas = Canvas(width=560, height=400)
    axes, scores = canvas.axes[0], curve.thresholds[1:]
    positives, negatives = scores.repeat(curve.positives), scores.repeat(curve.negatives)
    axes.fill_between(curve.fp, curve.tp, color=AREA, lw=0)
    for up, yes in enumerate(positives):
        for across, no in enumerate(negatives):
            worth = "1" if yes > no else "½" if yes == no else "0"
            shift = 0.2 * (yes == no)  # out of the way of the sloping step
            axes.text(across + 0.5 + shift, up + 0.5 - shift, worth, ha="center", va="center")
    axes.vlines(range(len(negatives) + 1), 0, len(positives), color=GREY, lw=0.5)
    axes.hlines(range(len(positives) + 1), 0, len(negatives), color=GREY, lw=0.5)
    axes.plot(curve.fp, curve.tp, color=GREEN, lw=3)
    for axis, own in ((axes.xaxis, negatives), (axes.yaxis, positives)):
        axis.set_ticks(np.arange(len(own)) + 0.5, [number(score, 2) for score in own])
    axes.set(xlabel=f"Score of each {curve.negative}", ylabel=f"Score of each {curve.positive}")
    axes.set(aspect=1, xmargin=0.01, ymargin=0.01, frame_on=False)
    count = f"{trimmed(curve.strips.sum())} of the {len(positives) * len(negatives)} pairs"
    axes.set_title(f"{count} are in the right order", size=10)
    return canvas.drawing(f"A ROC curve on a grid with a square for each pair. {axes.get_title()}.")


def draw_separations(gaps: Sequence[float]) -> Picture:
    """For each gap between two bell curves of scores, the bells above their ROC curve."""
    canvas = Canvas(len(gaps), 250 * len(gaps), 400, rows=2, height_ratios=(2, 5))
    bell, across = NormalDist(), np.linspace(-6, 6, 121)
    height, below = np.vectorize(bell.pdf), np.vectorize(bell.cdf)
    areas = [number(bell.cdf(gap / np.sqrt(2)), 2) for gap in gaps]
    for at, gap in enumerate(gaps):
        hills, axes = canvas.axes[at], canvas.axes[at + len(gaps)]
        for name, colour, dashes, side in (("Yes", ORANGE, "-", 1), ("No", BLUE, "--", -1)):
            hill = height(across - side * gap / 2)
            hills.fill_between(across, hill, fc=(colour, 0.4), ec=colour, ls=dashes, lw=1.5)
            hills.text(side * np.copysign(4.6, gap), 0.25, name, ha="center", size=9)
        hills.set(xticks=[], yticks=[], xlabel="Score", title=f"AUC {areas[at]}")
        hills.spines["left"].set_visible(False)
        roc_axes(axes)
        axes.set(xlabel="FPR", ylabel="TPR", xticks=[0, 1], yticks=[0, 1])
        fpr, tpr = below(across - gap / 2), below(across + gap / 2)
        axes.fill_between(fpr, tpr, color=AREA, lw=0)
        axes.plot(fpr, tpr, color=GREEN, lw=2.5)
    return canvas.drawing(f"Two classes' scores over their ROC curve, for AUC {', '.join(areas)}.")


def draw_break_even(fp_cost: float, fn_cost: float) -> Picture:
    """The average cost of each decision against the chance p, and the p at which they cross."""
    canvas = Canvas(width=560, height=340)
    axes, even = canvas.axes[0], fp_cost / (fp_cost + fn_cost)
    top = 2.2 * min(fp_cost, fn_cost)
    axes.plot([0, 1], [0, fn_cost], "--", color=BLUE, lw=2.5, label=f"say No: {fn_cost:g} × p")
    axes.plot([0, 1], [fp_cost, 0], color=ORANGE, lw=2.5, label=f"say Yes: {fp_cost:g} × (1 − p)")
    axes.axvspan(even, 1, color=tint(ORANGE, 0.12), zorder=0)
    axes.vlines(even, 0, even * fn_cost, color=ACCENT, lw=1)
    _mark(axes, even, even * fn_cost, f"equal at p = {number(even)}", (12, 2))
    axes.text(even + 0.03, 0.04 * top, "Yes is cheaper →", size=9)
    axes.set(xlim=(0, 1), ylim=(0, top), xlabel="Chance of disease, p", ylabel="Expected cost")
    axes.legend(loc="upper right", frameon=False, fontsize=9)
    return canvas.drawing(
        f"As p grows, No costs more and Yes costs less. The lines cross at {number(even)}."
    )


def draw_calibration_shapes() -> Picture:
    """Reliability diagrams of models whose log-odds are right, too large and too small."""
    canvas = Canvas(3, width=990, height=350)
    chances = np.linspace(0.1, 0.9, 5)
    stretches = {"Calibrated": 1, "Overconfident": 2.5, "Underconfident": 0.3}
    examples = []
    for axes, (title, stretch) in zip(canvas.axes, stretches.items(), strict=True):
        stated: Floats = sigmoid(stretch * np.log(chances / (1 - chances)))
        unit_square(axes, "Predicted probability", "Share who are ill")
        axes.plot([0, 1], [0, 1], **GUESS)
        axes.plot(stated, chances, "o-", color=INK, ms=5)
        axes.plot(stated[1], chances[1], **POINT)
        words = f"says {number(stated[1], 2)},\nand {percent(chances[1])} are ill"
        axes.text(1, 0.02, words, ha="right", color=ACCENT, size=9)
        axes.set_title(title, size=10)
        examples.append(f"{title}: {' '.join(words.split())}")
    return canvas.drawing(f"Three reliability diagrams. {'. '.join(examples)}.")
