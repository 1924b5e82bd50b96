"""A slider on the threshold, which trades precision against recall."""

import numpy as np

from course_lib.arrays import Floats
from course_lib.evaluation import Outcomes, confusion_matrix
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder
from course_lib.explorers.evaluation.matrices import share
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREEN, INK, class_styles, tint

SICK = [0.95, 0.88, 0.8, 0.62, 0.35]
HEALTHY = [0.7, 0.55, 0.45, 0.3, 0.2, 0.12, 0.05]


class TradeOffExplorer(Explorer):
    """Twelve patients with a probability each. Those at or above the threshold get a Yes."""

    def __init__(self) -> None:
        self.probabilities: Floats = np.array(SICK + HEALTHY)
        self.sick = np.arange(len(self.probabilities)) < len(SICK)
        self.canvas = canvas = Canvas(2, 920, 320)
        rows, curves = canvas.axes
        for lane, (colour, marker) in enumerate(class_styles(["No", "Yes"])):
            own = self.probabilities[self.sick == lane]
            rows.plot(own, 0 * own + lane, marker, c=colour, ms=9)
        rows.set(xlim=(0, 1), ylim=(-0.5, 1.7), xlabel="the model's probability of Yes")
        rows.set_yticks([0, 1], ["actual\nNo", "actual\nYes"])
        rows.set_title("← predicted No      predicted Yes →", fontsize=10)
        places = {"fn": (0.03, 1.3), "tp": (0.97, 1.3), "tn": (0.03, 0.3), "fp": (0.97, 0.3)}
        self.counts = {
            name: canvas.moving(rows.text(x, y, "", ha="left" if x < 0.5 else "right", size=11))
            for name, (x, y) in places.items()
        }

        steps = np.append(0, np.sort(self.probabilities))
        each = [self.outcomes(threshold) for threshold in steps]
        precision, recall = np.transpose([(four.precision(), four.recall()) for four in each])
        curves.step(steps, precision, c=tint(GREEN, 0.6), lw=4.5, label="precision")
        curves.step(steps, recall, "--", c=INK, lw=1.5, label="recall")
        curves.set(xlim=(0, 1), ylim=(0, 1.05), xlabel="threshold", ylabel="share")
        legend_above(curves)
        self.cuts = [moving_line(canvas, axes, c=ACCENT, lw=2) for axes in canvas.axes]
        rungs = [0.1, 0.15, 0.25, 0.33, 0.4, 0.5, 0.6, 0.65, 0.75, 0.85]
        super().__init__(threshold=ladder("Threshold", rungs, 0.5))

    def outcomes(self, threshold: float) -> Outcomes:
        return confusion_matrix(self.sick, self.probabilities >= threshold).outcomes()

    def frame(self, threshold: float) -> Frame:
        four = self.outcomes(threshold)
        for cut in self.cuts:
            cut.set_data([threshold] * 2, [-1, 2])
        for name, text in self.counts.items():
            text.set_text(f"{name.upper()} {getattr(four, name)}")
        caption = (
            f"Precision is {share(four.tp, four.fp, four.precision())}, and recall is "
            f"{share(four.tp, four.fn, four.recall())}."
        )
        alt = "Twelve patients on either side of a threshold, and both measures against it."
        return Frame([self.canvas.picture(alt)], caption)
