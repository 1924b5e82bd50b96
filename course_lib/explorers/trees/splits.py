"""Why an attribute with many values fools the gain."""

import numpy as np

from course_lib import datasets
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.frozen import Stream
from course_lib.trees import ID3, gain_ratio, information_gain, split_information
from course_lib.worked.text import frac, number


class ManyValuesExplorer(Explorer):
    """Can a column of random ticket numbers beat the best real test for heart disease?"""

    N_VALUES = (2, 3, 5, 10, 20, 30, 50, 75, 100, 150, 200, 250, 303)

    def __init__(self) -> None:
        heart = datasets.heart_disease().select_dtypes(exclude="number")
        model = ID3(max_depth=1).fit(heart.iloc[:, :-1], heart.iloc[:, -1])
        real = next(model.steps()).chosen
        assert real is not None
        self.real = real
        y, queue = model.training_.y, Stream("tickets").permutation(len(heart))
        self.counts = {
            k: np.bincount(queue % k * 2 + y, minlength=2 * k).reshape(k, 2) for k in self.N_VALUES
        }

        self.canvas = Canvas(2, width=960, height=330)
        self.marks = []
        measures = {"gain (bits)": information_gain, "gain ratio": gain_ratio}
        for axes, (name, measure) in zip(self.canvas.axes, measures.items(), strict=True):
            scores = [measure(counts) for counts in self.counts.values()]
            axes.plot(self.N_VALUES, scores, color=INK, lw=2, label="ticket")
            axes.axhline(float(measure(real.counts)), color=GREY, ls="--", label=real.attribute)
            axes.set(xscale="log", xlabel="different tickets", ylabel=name, ylim=(-0.04, 1.05))
            axes.set_xticks([2, 10, 30, 100, 303])
            axes.legend(frameon=False, loc="upper left")
            self.marks.append(self.canvas.moving(axes.plot([], [], "o", color=ACCENT, ms=9)[0]))
        super().__init__(k=ladder("different tickets", self.N_VALUES, 2))

    def frame(self, k: int) -> Frame:
        counts, real = self.counts[k], self.real
        gain, ratio = float(information_gain(counts)), float(gain_ratio(counts))
        for mark, score in zip(self.marks, (gain, ratio), strict=True):
            mark.set_data([k], [score])
        real_ratio = float(gain_ratio(real.counts))
        by_gain = "ticket" if gain > real.gain else real.attribute
        by_ratio = "ticket" if ratio > real_ratio else real.attribute
        fraction = frac(number(gain), number(float(split_information(counts))))
        caption = (
            f"Gain: {number(gain)} against {number(real.gain)}, so the **{by_gain}** leads.\n\n"
            f"Gain ratio: ${fraction}$ = {number(ratio)} against {number(real_ratio)}, so the "
            f"**{by_ratio}** leads."
        )
        alt = "The ticket column's gain and gain ratio against its number of values."
        return Frame([self.canvas.picture(alt)], caption)
