"""How far chance moves one model's cost, from one set of hidden rows to another."""

import numpy as np

from course_lib.evaluation.costs import row_costs, standard_error
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.frozen import Stream

# A made-up model. Of 100 rows, it misses 2 and raises 10 false alarms.
HUNDRED = row_costs(np.arange(100) < 2, np.arange(100) >= 90, false_alarm=1, miss=5)
SIZES = [100, 200, 400, 800, 1600, 3200]
N_SETS = 100


class HiddenRowsExplorer(Explorer):
    """Does the same model always get the same score?"""

    def __init__(self) -> None:
        self.costs = Stream("hidden rows").choice(HUNDRED, (N_SETS, SIZES[-1]))
        self.canvas = Canvas(width=540, height=340)
        axes, moving = self.canvas.axes[0], self.canvas.moving
        axes.set(xlim=(0, N_SETS + 1), ylim=(0, 0.5))
        axes.set(xlabel="set of hidden rows", ylabel="cost per row")
        axes.axhline(HUNDRED.mean(), color=INK, label="true cost")
        self.edges = moving(axes.plot([], [], "--", color=GREY, label="± 2 standard errors")[0])
        self.dots = moving(axes.plot([], [], "o", color=ACCENT, ms=4)[0])
        self.canvas.figure.legend(loc="outside upper center", ncols=2, frameon=False)
        super().__init__(rows=ladder("rows in a set", SIZES, SIZES[0]))

    def frame(self, rows: int) -> Frame:
        scores, truth = self.costs[:, :rows].mean(axis=1), HUNDRED.mean()
        margin = 2 * float(standard_error(np.resize(HUNDRED, rows)))
        self.dots.set_data(np.arange(1, N_SETS + 1), scores)
        heights = np.array([-margin, -margin, np.nan, margin, margin]) + truth
        self.edges.set_data([0, N_SETS + 1, np.nan, 0, N_SETS + 1], heights)
        caption = (
            f"On {N_SETS} sets of {rows:,} rows, the same model scores from **{scores.min():.2f}** "
            f"to **{scores.max():.2f}**. Of these scores, {(abs(scores - truth) <= margin).sum()} "
            f"lie within {truth:.2f} ± {margin:.3f}."
        )
        return Frame([self.canvas.picture("One model's cost on each set of hidden rows.")], caption)
