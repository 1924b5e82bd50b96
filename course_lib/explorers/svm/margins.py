"""Sliders for the straight SVM: C, and the attributes' units."""

import numpy as np

from course_lib import datasets
from course_lib.evaluation import train_test_split
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, toggle
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.figures.svm.plot import MarginPlot, slack_sticks
from course_lib.svm import SVM, hinge_loss
from course_lib.svm.examples import arrays
from course_lib.worked.text import number, percent, plural, trimmed


class SlackExplorer(Explorer):
    """Two made-up classes that overlap. What does the price of slack buy?"""

    def __init__(self) -> None:
        self.X, self.y = arrays(datasets.blobs(40, noise=0.7, seed=3))
        self.validation = arrays(datasets.blobs(1000, noise=0.7, seed=100))
        self.canvas = Canvas(2)
        self.plot = MarginPlot(
            self.canvas, self.canvas.axes[0], self.X, self.y, resolution=40, size=6.5
        )
        self.plot.axes.set_aspect("equal")
        self.sticks = moving_line(self.canvas, self.plot.axes, color=ACCENT, lw=1.3)
        axes, corners = self.canvas.axes[1], np.array([-3, 1, 5])
        axes.plot(corners, hinge_loss(1, corners), color=INK, lw=1)
        axes.axvspan(-3, 0, color=ACCENT, alpha=0.08, lw=0)
        axes.text(-1.5, 0.15, "wrong side", ha="center", color=GREY)
        axes.set(xlim=(-3, 5), ylim=(-0.15, 4), xlabel="y z", ylabel="slack (hinge loss)")
        axes.set_title("The same rows on the hinge", size=11)
        self.losses = [
            moving_line(self.canvas, axes, ls="", marker=marker, color=colour, mec="white", mew=0.4)
            for colour, marker in self.plot.styles
        ]
        prices = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
        super().__init__(C=ladder("C", prices, 1))

    def frame(self, C: float) -> Frame:
        model = SVM(kernel="linear", C=C).fit(self.X, self.y)
        machine = model.machines_[0]
        y, slack = machine.problem.y, machine.slack
        self.plot.show_model(model)
        self.sticks.set_data(*broken(slack_sticks(self.X, y, machine.weights, machine.bias)))
        for sign, markers in zip((-1, 1), self.losses, strict=True):
            markers.set_data(sign * machine.scores[y == sign], slack[y == sign])
        words = (
            f"Margin **{number(machine.margin, 2)}** · total slack **{number(slack.sum(), 2)}** · "
            f"{plural(len(machine.support), 'support vector')} · accuracy "
            f"{percent(model.score(self.X, self.y), 1)} on the 40 training rows and "
            f"{percent(model.score(*self.validation), 1)} on 1,000 validation rows"
        )
        alt = "A soft margin with each row's slack, and the same rows on the hinge loss."
        return Frame([self.canvas.picture(alt)], words)


class ScalingExplorer(Explorer):
    """Give the same penguins' bills in another unit. Should the boundary change?"""

    def __init__(self) -> None:
        penguins = datasets.penguins()
        columns = ["bill length (mm)", "flipper length (mm)"]
        table = penguins.loc[penguins["species"] != "Gentoo", [*columns, "species"]].dropna()
        self.X, self.X_valid, self.y, self.y_valid = train_test_split(*arrays(table))
        self.canvas = Canvas(width=540, height=380)
        self.plot = MarginPlot(
            self.canvas, self.canvas.axes[0], self.X, self.y, resolution=40, size=6.5
        )
        self.plot.axes.set(xlabel=columns[0], ylabel=columns[1])
        units = {
            "1 mm": 1,
            "3 mm": 3,
            "1 cm": 10,
            "3 cm": 30,
            "10 cm": 100,
            "30 cm": 300,
            "1 m": 1000,
        }
        super().__init__(
            unit=ladder("Unit of bill length", units, 1), standardise=toggle("Standardise")
        )

    def frame(self, unit: int, standardise: bool) -> Frame:
        units = np.array([unit, 1])
        model = SVM(kernel="linear", standardise=standardise).fit(self.X / units, self.y)
        weights, bias = model.preparation_.unscale(model.coef_[0], model.intercept_[0])
        bill, flipper = weights = weights / units
        self.plot.show_line(weights, float(bias))
        accuracy = model.score(self.X_valid / units, self.y_valid)
        seen = model.preparation_.apply(np.array([[45, 200]]) / units)[0, 0]
        words = (
            f"The SVM sees a 45 mm bill as {trimmed(seen)}; the picture stays in mm. "
            f"One more mm adds {number(bill)} to the score for the bill and {number(flipper)} for "
            f"the flipper. Validation accuracy **{percent(accuracy, 1)}**."
        )
        return Frame([self.canvas.picture("Adelie and Chinstrap penguins, and the margin.")], words)
