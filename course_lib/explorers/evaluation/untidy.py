"""Sliders for preparing a table: filling missing values, and a target encoding that leaks."""

import numpy as np
import pandas as pd

from course_lib import datasets
from course_lib.arrays import Floats, Ints
from course_lib.evaluation import roc_auc
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.palette import ACCENT, GREY, PALE, class_styles
from course_lib.frozen import Stream
from course_lib.worked.text import number


class FillExplorer(Explorer):
    """What does one filled-in value do to the speeds of the bird strikes?"""

    def __init__(self, speeds: "pd.Series[float] | None" = None) -> None:
        self.speeds = (
            pd.read_csv(datasets.path("bird_strikes"))["speed"] if speeds is None else speeds
        )
        self.n_missing = int(self.speeds.isna().sum())
        self.canvas = Canvas(width=560, height=330)
        axes, known = self.canvas.axes[0], self.speeds.dropna()
        edges = np.arange(-5, 340, 10)
        self.heights = np.histogram(known, edges)[0]
        axes.stairs(self.heights, edges, fill=True, fc=PALE, ec=GREY, lw=1, label="recorded")
        look = {"color": ACCENT, "lw": 7, "solid_capstyle": "butt"}
        self.spike = moving_line(self.canvas, axes, label="filled in", **look)
        axes.set(xlabel="Speed (knots)", ylabel="Strikes", xlim=(-10, 335))
        axes.set_ylim(0, 1.05 * (self.heights.max() + self.n_missing))
        axes.legend(loc="upper right", frameon=False)
        super().__init__(value=slider("Fill with", 0, 240, 10 * round(known.median() / 10), 10))

    def frame(self, value: int) -> Frame:
        base, filled = self.heights[value // 10], self.speeds.fillna(value)
        self.spike.set_data([value, value], [base, base + self.n_missing])
        caption = (
            f"Filling {self.n_missing} speeds with {value} takes the mean from "
            f"{number(self.speeds.mean(), 0)} to **{number(filled.mean(), 0)}**, and the standard "
            f"deviation from {number(self.speeds.std(), 0)} to **{number(filled.std(), 0)}**."
        )
        return Frame(
            [self.canvas.picture("The recorded speeds, and a spike of filled ones.")], caption
        )


N_ROWS = 240


def target_encoding(categories: Ints, y: Ints, new: Ints) -> Floats:
    """For each new row, the mean class in its category; for an unseen one, the overall mean."""
    means = pd.Series(y).groupby(categories).mean()
    return means.reindex(new).fillna(y.mean()).to_numpy(dtype=float)


class TargetLeakExplorer(Explorer):
    """Can target encoding make a meaningless category seem to predict a coin toss?"""

    def __init__(self) -> None:
        stream = Stream("target encoding")
        self.y = stream.integers(0, 2, 2 * N_ROWS)  # the fitting rows, then the validation rows
        self.nudge = stream.uniform((2, N_ROWS)) - 0.5
        self.canvas = canvas = Canvas(2, width=900, height=320)
        titles = ["Leak: means from all the rows", "Pipeline: means from the fitting rows"]
        self.dots = []
        for axes, title in zip(canvas.axes, titles, strict=True):
            axes.set(xlim=(-0.06, 1.06), ylim=(-0.5, 1.5), xlabel="Encoding of a validation row")
            axes.set_yticks([0, 1], ["No", "Yes"])
            axes.set_title(title, size=10)
            styles = class_styles(["No", "Yes"])
            self.dots.append(
                [
                    moving_line(canvas, axes, ls="", c=c, marker=m, ms=5, alpha=0.6)
                    for c, m in styles
                ]
            )
        super().__init__(size=ladder("Rows in a category", [2, 4, 8, 16, 40, 120], 4))

    def frame(self, size: int) -> Frame:
        categories = np.arange(2 * N_ROWS) % (2 * N_ROWS // size)
        held, areas = self.y[N_ROWS:], []
        for lanes, seen in zip(self.dots, (2 * N_ROWS, N_ROWS), strict=True):
            encoded = target_encoding(categories[:seen], self.y[:seen], categories[N_ROWS:])
            across, up = encoded + 0.04 * self.nudge[0], held + 0.7 * self.nudge[1]
            for label, dots in enumerate(lanes):
                dots.set_data(across[held == label], up[held == label])
            areas.append(number(roc_auc(held, encoded), 2))
        caption = (
            f"The classes are coin tosses. With {size} rows in a category, the validation AUC is "
            f"**{areas[0]}** with the leak, and **{areas[1]}** without it."
        )
        return Frame([self.canvas.picture("The encoded values of each class, twice.")], caption)
