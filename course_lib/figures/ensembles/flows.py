"""How an ensemble is built, as flow diagrams that a student can redraw.

Rows are square grey boxes, models are rounded green ones, and the step that joins them is red.
"""

from collections.abc import Sequence
from itertools import pairwise

import graphviz

from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREEN, PALE, tint
from course_lib.picture import Picture

ROWS = {"style": "filled", "fillcolor": tint(PALE, 0.6)}
MODEL = {"fillcolor": tint(GREEN, 0.2), "color": GREEN}
JOIN = {"fillcolor": tint(ACCENT, 0.15), "color": ACCENT}
WORDS = {"shape": "plaintext", "style": "", "height": "0.3"}

MEMBERS = ("1", "2", "T")


def draw_bagging_flow() -> Picture:
    """Bootstrap samples, a tree on each, and their vote."""
    return laid_out(
        _bagging("grown in full"),
        "Bagging as a flow. The training rows give T bootstrap samples. A tree is grown in full on "
        "each. Every tree predicts the class of a new row, and the majority vote is the answer.",
    )


def draw_forest_flow() -> Picture:
    """Bagging, with the one step that a random forest adds."""
    step = f'<font color="{ACCENT}"><b>at every node:<br/>draw m attributes,<br/></b></font>'
    return laid_out(
        _bagging(f"{step}split on the best one"),
        "A random forest as a flow. It is bagging, except that every node of every tree draws m "
        "attributes at random and splits on the best of them.",
    )


def draw_stacking_flow() -> Picture:
    """Different models, and a final model that learns from their predictions."""
    graph = new_diagram(nodesep="0.12")
    graph.node("rows", "Training rows", **ROWS)
    graph.node("table", "A new table: p₁, p₂, p₃ and the actual class", **ROWS)
    for at, name in zip("₁₂₃", ["Logistic regression", "Tree", "Random forest"], strict=True):
        graph.node(name, **MODEL)
        graph.node(f"says {name}", f"p{at} for each row,\\nby cross-validation", **WORDS)
        _chain(graph, ["rows", name, f"says {name}", "table"])
    graph.node("final", "<<b>Final model</b>>", **JOIN)
    graph.node("answer", "Prediction", **WORDS)
    _chain(graph, ["table", "final", "answer"])
    return laid_out(
        graph,
        "Stacking as a flow. A logistic regression, a tree and a forest each give a probability "
        "for every training row, by cross-validation. A final model is fitted to those.",
    )


def _bagging(growth: str) -> graphviz.Digraph:
    graph = new_diagram(nodesep="0.12")
    graph.node("rows", "<<b>Training rows</b><br/>draw n of the n, with replacement>", **ROWS)
    graph.node("vote", "<<b>Majority vote</b>>", **JOIN)
    graph.node("answer", "Predicted class", **WORDS)
    for at in MEMBERS:
        graph.node(f"sample {at}", f"Bootstrap\\nsample {at}", **ROWS)
        graph.node(f"tree {at}", f"<<b>Tree {at}</b><br/>{growth}>", fontsize="13", **MODEL)
        graph.node(f"says {at}", "its class for\\nthe new row", **WORDS)
        _chain(graph, ["rows", f"sample {at}", f"tree {at}", f"says {at}", "vote"])
    graph.edge("vote", "answer")
    with graph.subgraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"}) as level:
        level.node("more", "…", width="0.2", margin="0", **WORDS)
        _chain(level, ["sample 1", "sample 2", "more", "sample T"])
    return graph


def _chain(graph: graphviz.Digraph, names: Sequence[str]) -> None:
    graph.edges(pairwise(names))
