"""One row's way down any tree."""

from typing import Any

from course_lib.encoding import Table
from course_lib.figures.trees import draw_tree
from course_lib.models import Classifier, Regressor
from course_lib.trees.model import TreeModel
from course_lib.trees.node import Node
from course_lib.worked import Solution, explain
from course_lib.worked.classes import class_order
from course_lib.worked.text import Markdown, bold, cell, frac, md, number, plural, tex, trimmed
from course_lib.worked.trees import pieces
from course_lib.worked.trees.pieces import ENDLESS, Room

MOST_TESTS = 40


@explain.register
def _any_tree(model: TreeModel, row: Table = None, *, full: bool = False) -> Solution:
    if row is not None:
        return one_prediction(model, row)
    solution = Solution(f"A tree for {md(model.training_.target)}")
    return pieces.finished_tree(solution, model, ENDLESS if full else Room())


def one_prediction(model: TreeModel, row: Table) -> Solution:
    """The tests that a row meets, the node where it ends, and what that node says."""
    cells = dict(zip(model.schema_.names, model.schema_.cells(row), strict=True))
    path, ends = model.path(row), model.ends(row)
    solution = Solution(f"Predicting {md(model.training_.target)} for one row")

    solution.step("Follow the branches")
    tests = [_test(node, cells, set(path)) for node in path[:MOST_TESTS] if not node.is_leaf]
    solution.bullets(tests or ["The tree is a single leaf, so there is nothing to test."])
    if len(path) > MOST_TESTS:
        solution.say(f"*Shortened: the row visits {len(path)} nodes.*")
    solution.picture(draw_tree(model.root_, path=path))

    solution.step("The prediction")
    if isinstance(model, Regressor):
        rows = plural(ends[0][0].weight, "training row")
        mean = bold(f"{model.predict(row)[0]:.6g}")
        return solution.say(f"The prediction is the mean of the {rows} there: {mean}.")
    if len(ends) > 1:
        assert isinstance(model, Classifier)
        return _shared_out(solution, model, row, ends)
    return _at_one_node(solution, ends[0][0])


def _test(node: Node, cells: dict[str, Any], visited: set[Node]) -> str:
    value, name = cells[str(node.attribute)], md(node.attribute)
    seen = f"{name} is {'missing' if value is None else cell(value)}"
    taken = [condition for condition, child in node.branches if child in visited]
    if not taken:
        return f"{seen}, which has no branch here, so the row stops at this node."
    if len(taken) > 1:
        return f"{seen}, so the row is shared among the branches, as the training rows were."
    return f"{seen}, so take the branch {bold(taken[0].text)}."


def _at_one_node(solution: Solution, node: Node) -> Solution:
    classes, counts = node.tree.classes, node.counts
    if node.weight:
        rows = plural(node.weight, "training row")
        solution.say(f"This node holds {rows}: {pieces.mix(counts, classes)}.")
        present = [at for at in class_order(classes) if counts[at]]
        for at in sorted(present, key=lambda at: -counts[at])[: Room.classes]:
            share = frac(trimmed(counts[at], 2), trimmed(node.weight, 2))
            solution.formula(f"P({tex(classes[at])}) = {share} = {number(node.probabilities[at])}")
    return solution.say(f"The prediction is {pieces.majority(node)}.")


def _shared_out(
    solution: Solution, model: Classifier, row: Table, ends: list[tuple[Node, float]]
) -> Solution:
    solution.say("Weight each node's class shares by the part of the row that reaches it, and add.")
    lines = [
        [Markdown(pieces.place(node)), number(part), *map(number, node.probabilities)]
        for node, part in ends[: Room.rules]
    ]
    if len(ends) > len(lines):
        lines.append([f"{len(ends) - len(lines)} more", *["…"] * (1 + len(model.classes_))])
    total = [bold("Weighted sum"), number(1), *map(number, model.predict_proba(row)[0])]
    solution.table(["Node", "Part", *(f"P({label})" for label in model.classes_)], [*lines, total])
    return solution.say(f"The prediction is {bold(model.predict(row)[0])}.")
