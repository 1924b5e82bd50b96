"""How an ensemble is built, as flow diagrams that a student can redraw.

Rows are square grey boxes, models are rounded green ones, and the step that joins them is red.
Solid arrows are training, and dashed ones are the way of a new row.
"""

from collections.abc import Sequence
from itertools import pairwise

import graphviz

from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, BLUE, GREEN, PALE, tint
from course_lib.picture import Picture

ROWS = {"style": "filled", "fillcolor": tint(PALE, 0.6)}
MODEL = {"fillcolor": tint(GREEN, 0.2), "color": GREEN}
JOIN = {"fillcolor": tint(ACCENT, 0.15), "color": ACCENT}
WORDS = {"shape": "plaintext", "style": "", "height": "0.3"}
ASKING = {"style": "dashed", "color": BLUE}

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
    step = f'<font color="{ACCENT}"><b>m attributes<br/>at each node</b></font>'
    return laid_out(
        _bagging(step),
        "A random forest as a flow. It is bagging, except that every node of every tree draws m "
        "attributes at random and splits on the best of them.",
    )


def draw_stacking_flow() -> Picture:
    """Different models, and a final model that learns from their predictions."""
    graph = new_diagram(nodesep="0.12", compound="true", ranksep="0.25")
    graph.node("rows", _folds(), **ROWS)
    graph.node("table", "A new table: p₁, p₂, p₃\\nand the actual class", **ROWS)
    names = ["Logistic\\nregression", "Tree", "Forest"]
    for at, name in zip("₁₂₃", names, strict=True):
        graph.node(f"member {at}", f"{name}\\ngives p{at}", **MODEL)
        graph.edge(f"member {at}", "table")
    graph.edge("rows", "member ₂", lhead="cluster")
    _ask(graph, [f"member {at}" for at in "₃₂₁"])
    graph.node("final", "<<b>Final model</b>>", **JOIN)
    graph.node("answer", "Predicted class", **WORDS)
    graph.node("says", "p₁, p₂, p₃ of\\nthe new row", **WORDS)
    graph.edge("table", "final", " fit")
    graph.edge("member ₃", "says", ltail="cluster", **ASKING)
    _chain(graph, ["says", "final", "answer"], **ASKING)
    return laid_out(
        graph,
        "Stacking as a flow. Three members are fitted on two folds and predict the third, in turn. "
        "A final model is fitted to those probabilities. A new row goes through the members, and "
        "then through the final model.",
    )


def _folds(n: int = 3) -> str:
    fit, predict = '<td bgcolor="white">fit</td>', f'<td bgcolor="{JOIN["fillcolor"]}">predict</td>'
    turns = (f"<tr>{fit * at}{predict}{fit * (n - 1 - at)}</tr>" for at in range(n))
    title = f'<tr><td colspan="{n}" border="0"><b>Training rows, in {n} folds</b></td></tr>'
    return f'<<table border="0" cellborder="1" cellspacing="2">{title}{"".join(turns)}</table>>'


def _ask(graph: graphviz.Digraph, members: Sequence[str]) -> None:
    """A new row, with one arrow to a frame around all the members, beside the first of them."""
    with graph.subgraph(name="cluster", graph_attr={"style": "dashed,rounded"}) as frame:
        frame.attr(color=BLUE, margin="6")
        for name in members:
            frame.node(name)
    graph.node("new", "<<b>New<br/>row</b>>", fontcolor=BLUE, width="0.4", **WORDS)
    graph.edge("new", members[0], lhead="cluster", **ASKING)


def _bagging(growth: str) -> graphviz.Digraph:
    graph = new_diagram(nodesep="0.12", compound="true", ranksep="0.25")
    graph.node("rows", "<<b>Training rows</b><br/>draw n of the n, with replacement>", **ROWS)
    graph.node("vote", "<<b>Majority vote</b>>", **JOIN)
    graph.node("answer", "Predicted class", **WORDS)
    for at in MEMBERS:
        graph.node(f"sample {at}", f"Bootstrap\\nsample {at}", **ROWS)
        graph.node(f"tree {at}", f"<<b>Tree {at}</b><br/>{growth}>", fontsize="13", **MODEL)
        graph.node(f"says {at}", "its class", **WORDS)
        _chain(graph, ["rows", f"sample {at}", f"tree {at}"])
        _chain(graph, [f"tree {at}", f"says {at}", "vote"], **ASKING)
    _ask(graph, [f"tree {at}" for at in MEMBERS])
    graph.edge("vote", "answer", **ASKING)
    with graph.subgraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"}) as level:
        level.node("more", "…", width="0.2", margin="0", **WORDS)
        _chain(level, ["new", "sample 1", "sample 2", "more", "sample T"])
    return graph


def _chain(graph: graphviz.Digraph, names: Sequence[str], **look: str) -> None:
    for start, end in pairwise(names):
        graph.edge(start, end, **look)
