"""Hunt's algorithm a test at a time, with the order of the attributes in the reader's hands."""

from course_lib import datasets
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import choice, slider
from course_lib.figures.trees import draw_tree
from course_lib.trees import Hunt
from course_lib.worked import Solution
from course_lib.worked.text import md, plural
from course_lib.worked.trees.hunt import turn
from course_lib.worked.trees.pieces import Room, place


class HuntExplorer(Explorer):
    """How much does the order of the questions matter? On Play Tennis."""

    shares = (27, 73)

    def __init__(self) -> None:
        tennis = datasets.play_tennis()
        X, y = tennis.iloc[:, :-1], tennis.iloc[:, -1]
        self.models = {name: Hunt(order=[name]).fit(X, y) for name in X.columns}
        self.tests = {
            name: [step for step in model.steps() if step.stop is None]
            for name, model in self.models.items()
        }
        longest = max(map(len, self.tests.values()))
        step = slider("tests made, at most", 1, longest, longest)
        super().__init__(step=step, first=choice("ask first", list(X)))

    def frame(self, step: int, first: str) -> Frame:
        model, done = self.models[first], self.tests[first][:step]
        work, words = done[-1], Solution()
        turn(words, work, Room())
        leaves = {child for test in done for child in test.node.children if child.is_leaf}
        grown = leaves | {test.node for test in done}
        tree = draw_tree(model.root_, path=work.node.path, grown=grown, max_depth=model.depth_)
        caption = f"Order: {', '.join(map(md, model.order_))}. **{place(work.node)}:** "
        caption += f"test {len(done)} asks about {md(work.node.attribute)}."
        if len(done) == len(self.tests[first]):
            size = f"{plural(len(done), 'test')} and **{model.n_leaves_} leaves**"
            caption += f" The tree is done, with {size}."
        return Frame([words, tree], caption)
