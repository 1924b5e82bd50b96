"""Sliders on the confusion matrix."""

import math
from typing import Any

import numpy as np

from course_lib.evaluation import ConfusionMatrix, Outcomes
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import Control, choice, ladder, slider
from course_lib.explorers.evaluation.examples import hundred_patients, three_classes
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.matrix import draw_matrix
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PALE, PINK
from course_lib.worked.evaluation.matrix import undefined_because
from course_lib.worked.solution import Solution
from course_lib.worked.text import md, number

_FORMULAS = {
    "Accuracy": "(TP + TN)/n",
    "Precision": "TP/(TP + FP)",
    "Recall": "TP/(TP + FN)",
    "Specificity": "TN/(TN + FP)",
    "FPR": "FP/(FP + TN)",
    "F1": "2TP/(2TP + FN + FP)",
}


def share(top: int, rest: int, value: float) -> str:
    """A measure with its counts: 24/32 = **0.750**."""
    return f"{top:,}/{top + rest:,} = **{number(value)}**"


def _layout(rows: str = "actual") -> Control:
    return choice("Rows are", ["actual", "predicted"], rows)


class OutcomesExplorer(Explorer):
    """TP, FP, FN and TN against every measure. Ticks mark the 100 patients' values."""

    shares = (4, 6)

    def __init__(self) -> None:
        self.canvas = Canvas(width=600, height=296)
        axes, start = self.canvas.axes[0], hundred_patients()
        names = [f"{measure} = {formula}" for measure, formula in _FORMULAS.items()]
        values = self._measures(start)
        axes.barh(names, 1, height=0.65, color=PALE)
        self.bars = [self.canvas.moving(b) for b in axes.barh(names, 1, height=0.65, color=GREEN)]
        self.canvas.moving(axes.plot(values, names, "|", color=INK, ms=17, mew=2)[0])
        axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(5.5, -0.5))
        axes.set_xlabel("value (black mark: at the start)")
        counts = vars(start.outcomes()).items()
        sliders = {name: slider(name.upper(), 0, 100, count) for name, count in counts}
        for control in sliders.values():
            control.layout.min_width = "40%"  # two to a line
        super().__init__(**sliders)

    @staticmethod
    def _measures(m: ConfusionMatrix) -> list[float]:
        o = m.outcomes()
        rates = [o.precision(), o.recall(), o.specificity(), o.false_positive_rate()]
        return [m.accuracy(), *rates, o.f_score()]

    def frame(self, tp: int, fp: int, fn: int, tn: int) -> Frame:
        matrix = ConfusionMatrix.from_outcomes(tp=tp, fp=fp, fn=fn, tn=tn)
        values = self._measures(matrix)
        for bar, value in zip(self.bars, np.nan_to_num(values), strict=True):
            bar.set_width(value)
        parts = [(tp + tn, fp + fn), (tp, fp), (tp, fn), (tn, fp), (fp, tn), (2 * tp, fn + fp)]
        measures = list(zip(_FORMULAS, parts, values, strict=True))
        caption = " · ".join(f"{name}\xa0{share(*part, value)}" for name, part, value in measures)
        if undefined := [name for name, _, value in measures if math.isnan(value)]:
            why = undefined_because(undefined[0], "Yes") if matrix.total else "There are no rows."
            caption += f". {why}"
        bars = self.canvas.picture("A bar from 0 to 1 for each of six measures.")
        return Frame([draw_matrix(matrix), bars], caption.replace(" = ", "\xa0=\xa0"))


class LayoutExplorer(Explorer):
    """The same counts in both layouts, with the cells that a measure divides by ringed."""

    def __init__(self) -> None:
        self.matrix = hundred_patients()
        super().__init__(
            rows=_layout("predicted"), measure=choice("Measure", ["precision", "recall"])
        )

    def frame(self, rows: str, measure: str) -> Frame:
        four = self.matrix.outcomes()
        if measure == "precision":
            whole, working = "predicted", share(four.tp, four.fp, four.precision())
        else:
            whole, working = "actual", share(four.tp, four.fn, four.recall())
        line = "along a **row**" if whole == rows else "down a **column**"
        caption = (
            f"{measure.capitalize()} divides TP by all the **{whole}** Yes: {working}. "
            f"In this layout they lie {line}."
        )
        return Frame([draw_matrix(self.matrix, rows=rows, ring=measure)], caption)


class PrevalenceExplorer(Explorer):
    """One test, with recall 0.9, given to 10,000 people as the disease grows rare."""

    shares = (4, 6)

    def __init__(self) -> None:
        self.canvas = Canvas(width=600, height=330)
        axes, moving = self.canvas.axes[0], self.canvas.moving
        self.percents = np.arange(1, 51)
        axes.plot(self.percents, 1 - self.percents / 100, "--", color=GREY)
        self.accuracy = moving(axes.plot([], [], color=INK, lw=2)[0])
        self.precision = moving(axes.plot([], [], color=GREEN, lw=3)[0])
        self.points = moving(axes.plot([], [], "o:", color=ACCENT, zorder=5)[0])
        axes.set(xlim=(0, 51), ylim=(0, 1.04), xlabel="Prevalence (%)", ylabel="Share right")
        names = ["Accuracy of always No", "Accuracy of the test", "Precision of the test"]
        axes.legend(axes.lines[:3], names, loc="lower right", frameon=False, fontsize=9.5)
        super().__init__(
            prevalence=slider("Prevalence (%)", 1, 50, 1),
            specificity=slider("Specificity (%)", 80, 99, 90),
        )

    @staticmethod
    def _outcomes(prevalence: Any, specificity: int) -> Outcomes:
        healthy = 100 - prevalence  # in hundreds of people, so every count is whole
        tn, fp = specificity * healthy, (100 - specificity) * healthy
        return Outcomes(tp=90 * prevalence, fp=fp, fn=10 * prevalence, tn=tn)

    def frame(self, prevalence: int, specificity: int) -> Frame:
        everywhere = self._outcomes(self.percents, specificity)
        self.accuracy.set_data(self.percents, everywhere.accuracy())
        self.precision.set_data(self.percents, everywhere.precision())
        four, lazy = self._outcomes(prevalence, specificity), 1 - prevalence / 100
        self.points.set_data([prevalence] * 3, [lazy, four.accuracy(), four.precision()])
        caption = (
            f"The test has accuracy **{number(four.accuracy())}**, recall "
            f"**{number(four.recall())}** and precision {share(four.tp, four.fp, four.precision())}"
            f". Always answering No has accuracy **{number(lazy)}** and finds nobody."
        )
        lines = self.canvas.picture("Accuracy and precision against prevalence.")
        return Frame([draw_matrix(ConfusionMatrix.from_outcomes(**vars(four))), lines], caption)


class BetaExplorer(Explorer):
    """Two tests for the same 100 patients: which has the higher F score depends on beta."""

    def __init__(self) -> None:
        self.tests = {
            "eager": hundred_patients().outcomes(),
            "cautious": Outcomes(tp=18, fp=1, fn=9, tn=72),
        }
        self.canvas = Canvas(width=600, height=340)
        axes, betas = self.canvas.axes[0], np.geomspace(0.1, 10, 60)
        for (name, test), colour, dashes in zip(
            self.tests.items(), (GREEN, PINK), ("-", "--"), strict=True
        ):
            label = f"{name}: FP {test.fp}, FN {test.fn}"
            scores = [test.f_score(beta) for beta in betas]
            axes.plot(betas, scores, dashes, color=colour, lw=3, label=label)
        axes.set(xscale="log", xticks=[0.1, 0.5, 1, 2, 10], ylim=(0.6, 1.03), ylabel="F score")
        axes.set_xlabel("← precision matters      β      recall matters →")
        axes.legend(loc="upper right", frameon=False)
        self.points = self.canvas.moving(axes.plot([], [], "o:", color=ACCENT, ms=8)[0])
        rungs = [0.1, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.9, 1, 1.25, 1.5, 2, 3, 4, 6, 10]
        super().__init__(beta=ladder("β", rungs, 2))

    def frame(self, beta: float) -> Frame:
        scores = {name: test.f_score(beta) for name, test in self.tests.items()}
        self.points.set_data([beta, beta], list(scores.values()))
        caption = (
            f"At β = {beta:g}, the eager test scores **{number(scores['eager'])}** and the "
            f"cautious test **{number(scores['cautious'])}**. "
            f"The **{max(scores, key=scores.__getitem__)}** test wins."
        )
        return Frame([self.canvas.picture("The F score of two tests against beta.")], caption)


class RegionsExplorer(Explorer):
    """Choose a class of any matrix, and see its TP, FP, FN and TN lit."""

    def __init__(self, matrix: ConfusionMatrix | None = None) -> None:
        self.matrix = three_classes() if matrix is None else matrix
        classes = [(str(label), at) for at, label in enumerate(self.matrix.labels)]
        super().__init__(at=choice("Class", classes), rows=_layout())

    def frame(self, at: int, rows: str) -> Frame:
        matrix, label = self.matrix, self.matrix.labels[at]
        four = matrix.outcomes(label)
        fn_line, fp_line = ("row", "column") if rows == "actual" else ("column", "row")
        notes = Solution().table(
            ["Count", "Where", "Cases"],
            [
                ["TP", "its diagonal cell", four.tp],
                ["FN", f"the rest of its {fn_line}", four.fn],
                ["FP", f"the rest of its {fp_line}", four.fp],
                ["TN", "everything else", four.tn],
            ],
        )
        measures = {
            "Precision": (four.tp, four.fp, four.precision()),
            "Recall": (four.tp, four.fn, four.recall()),
            "Specificity": (four.tn, four.fp, four.specificity()),
        }
        sentences = [
            undefined_because(name, label)
            if math.isnan(parts[2])
            else f"{name} of {md(label)} = {share(*parts)}."
            for name, parts in measures.items()
        ]
        return Frame([draw_matrix(matrix, label, rows, key=True), notes], " ".join(sentences))
