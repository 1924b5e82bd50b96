"""The cars on which gradient boosting is shown."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from course_lib import datasets
from course_lib.evaluation import train_test_split
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import GREY, INK

WEIGHT = "weight (lb)"


class Cars:
    """Miles per gallon against weight: a fifth of the cars to train on, the rest to validate."""

    def __init__(self) -> None:
        cars = datasets.auto_mpg()
        split = train_test_split(cars[[WEIGHT]], cars["mpg"], 0.8, stratify=False)
        self.X, self.X_valid, self.y, self.y_valid = split
        self.x = self.X[WEIGHT].to_numpy()
        self.line = np.linspace(1500, 5200, 500)

    def plot(self, canvas: Canvas, axes: Axes) -> Line2D:
        """Draw the training cars, and give a line for the model's prediction."""
        axes.plot(self.x, self.y, "o", c=GREY, ms=4, label="cars")
        axes.set(xlim=self.line[[0, -1]], ylim=(5, 50), xlabel=WEIGHT, ylabel="mpg")
        line = moving_line(canvas, axes, c=INK, lw=2, label="prediction")
        legend_above(axes)
        return line
