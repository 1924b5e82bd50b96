"""One tree of a forest, with the attributes that each of its nodes drew."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, INK, class_styles, tint
from course_lib.picture import Picture
from course_lib.trees.impurity import average_information, gini
from course_lib.worked.text import number

HIDDEN = "#8f8f8f"


def draw_node_draws(sample: pd.DataFrame, draws: Sequence[Sequence[str]]) -> Picture:
    """The tree of a sample of categorical attributes, whose last column is the class.

    Mixed nodes take the `draws` in turn, level by level. When those run out, the rest are leaves.
    """
    *attributes, target = sample.columns
    classes = sorted(set(sample[target]))
    fills = dict(zip(classes, (tint(s.colour, 0.4) for s in class_styles(classes)), strict=True))
    graph, words, unused, waiting = new_diagram(nodesep="0.3"), [], list(draws), [sample]
    for at, rows in enumerate(waiting):
        heading = escape(f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows.index))}")
        if rows[target].nunique() == 1 or not unused:
            label = rows[target].mode()[0]
            text = f"<<b>{escape(str(label))}</b><br/>{heading}>"
            graph.node(str(at), text, fillcolor=fills[label])
            continue
        tables = {name: pd.crosstab(*rows[[name, target]].to_numpy().T) for name in unused.pop(0)}
        ginis = {name: float(average_information(t.to_numpy(), gini)) for name, t in tables.items()}
        best = min(ginis, key=ginis.__getitem__)
        lines = "".join(_line(name, ginis.get(name), name == best) for name in attributes)
        top = f'<tr><td colspan="2">{heading}</td></tr>'
        graph.node(str(at), f'<<table border="0" cellspacing="0">{top}{lines}</table>>')
        for value, branch in rows.groupby(best):
            graph.edge(str(at), str(len(waiting)), f" {best} = {value} ")
            waiting.append(branch)
        scores = ", ".join(f"{name} {number(value)}" for name, value in ginis.items())
        words.append(f"The node of {heading} compares {scores}, and splits on {best}.")
    return laid_out(graph, " ".join(words))


def _line(name: str, impurity: float | None, chosen: bool) -> str:
    """An attribute in a node: grey if it was not drawn, and shaded if it won."""
    score = "not drawn" if impurity is None else f"Gini {number(impurity)}"
    colour, fill = HIDDEN if impurity is None else INK, tint(ACCENT, 0.35 * chosen)
    cell = f'<td align="left" bgcolor="{fill}"><font color="{colour}">{{}}</font></td>'
    return f"<tr>{cell.format(escape(name))}{cell.format(score)}</tr>"
