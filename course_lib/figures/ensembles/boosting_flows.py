"""Boosting as flow diagrams, in the look of bagging's. Here each model feeds the next."""

from collections.abc import Sequence
from itertools import pairwise

import graphviz

from course_lib.figures.ensembles.flows import JOIN, MODEL, ROWS, WORDS
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT
from course_lib.picture import Picture


def draw_adaboost_flow() -> Picture:
    """Weighted rows, a stump on them, new weights, and the sum of the votes."""
    rows = ["equal weights", *(f"heavier where<br/>h{m} was wrong" for m in "₁₂")]
    graph = _in_turn(
        [f"<b>Training rows</b><br/>{weights}" for weights in rows],
        [f"<b>Stump h{m}</b><br/>error ε{m}" for m in "₁₂₃"],
        [f"× its vote α{m}" for m in "₁₂₃"],
        "z = α₁h₁ + α₂h₂ + α₃h₃",
        "Predicted class: the sign of z",
    )
    return laid_out(
        graph,
        "AdaBoost as a flow. A stump is fitted to equally weighted rows. Its mistakes set the "
        "weights for the next stump, and so on. The stumps, each times its vote, add up to a "
        "score z, whose sign is the predicted class.",
    )


def draw_gradient_flow() -> Picture:
    """Residuals, a tree on them, new residuals, and the sum of the trees."""
    graph = _in_turn(
        [f"<b>Residuals</b><br/>y − F{m}" for m in "₀₁₂"],
        [f"<b>Tree h{m}</b><br/>F{m} = F{old} + ηh{m}" for old, m in pairwise("₀₁₂₃")],
        ["× η"] * 3,
        "F₃ = F₀ + ηh₁ + ηh₂ + ηh₃",
        "Predicted number",
    )
    graph.node("start", "<<b>First guess F₀</b>>", group="0", **MODEL)
    graph.edge("start", "rows 0")
    return laid_out(
        graph,
        "Gradient boosting as a flow. A first guess leaves residuals. A tree is fitted to them and "
        "added to the model, which leaves new residuals for the next tree. The prediction is the "
        "first guess plus η times every tree.",
    )


def _in_turn(
    rows: Sequence[str], models: Sequence[str], sizes: Sequence[str], total: str, answer: str
) -> graphviz.Digraph:
    graph = new_diagram(nodesep="0.55", splines="line")
    graph.node("total", f"<<b>{total}</b>>", group="1", **JOIN)
    graph.node("answer", answer, group="1", **WORDS)
    for at, (given, model, size) in enumerate(zip(rows, models, sizes, strict=True)):
        graph.node(f"rows {at}", f"<{given}>", group=str(at), width="1.5", height="0.7", **ROWS)
        graph.node(f"model {at}", f"<{model}>", group=str(at), width="1.5", **MODEL)
        graph.node(f"size {at}", size, group=str(at), **WORDS)
        graph.edges(pairwise([f"rows {at}", f"model {at}", f"size {at}", "total"]))
        if at:
            graph.edge(
                f"model {at - 1}", f"rows {at}", constraint="false", color=ACCENT, penwidth="2"
            )
    graph.edge("total", "answer")
    with graph.subgraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"}) as level:
        level.edges(pairwise(f"rows {at}" for at in range(len(rows))))
    return graph
