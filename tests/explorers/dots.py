"""The least hands-on explorer: dots to add, drag and remove, beside a node to press for each."""

import time

from course_lib.errors import CourseError
from course_lib.explorers.base import Frame
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, on_axes, on_nodes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.graphs import laid_out, new_diagram


class Dots(HandsOn):
    def __init__(self, seconds=0):
        self.canvas, self.seconds, self.n_frames = Canvas(width=500), seconds, 0
        self.axes = self.canvas.axes[0]
        self.axes.set(xlim=(0, 10), ylim=(-50, 50))
        self.marks = moving_line(self.canvas, self.axes, marker="o", ls="")
        self.extras = [self.action("Reverse", lambda: self.work.value[::-1])]
        examples = {"one dot": ((2, 0),), "two dots": ((2, 0), (8, 25))}
        super().__init__(dots=Work("Dots", "Drag a dot, or press to add one.", examples))

    def touched(self, touch):
        dots = list(self.work.value)
        if touch.handle is None:
            if len(dots) == 3:
                raise CourseError("Three dots are enough.")
            return (*dots, (touch.x, touch.y)) if touch.kind == "press" else tuple(dots)
        at = int(touch.handle[-1])
        if touch.kind == "remove" or touch.handle.startswith("node"):
            del dots[at]
        elif touch.kind == "drag":
            dots[at] = (touch.x, touch.y)
        return tuple(dots)

    def frame(self, dots):
        time.sleep(self.seconds)
        self.n_frames += 1
        self.marks.set_data([x for x, _ in dots], [y for _, y in dots])
        handles = [Handle(f"dot{at}", f"Dot {at}", *dot) for at, dot in enumerate(dots)]
        graph, labels = new_diagram(), {f"node{at}": f"Node {at}" for at in range(len(dots))}
        graph.edges(("all", name) for name in labels)
        plot = on_axes(self.canvas.picture("Dots."), self.axes, handles, open=True)
        return Frame([plot, on_nodes(laid_out(graph, "Nodes."), labels)], f"{len(dots)} in all.")
