"""Trees and diagrams, laid out by Graphviz in the course's look."""

import os
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from textwrap import wrap
from threading import Lock

import graphviz
import pygraphviz

from course_lib.figures.palette import GREY, INK
from course_lib.picture import Picture

FONT = "Arial,Helvetica,sans-serif"

_GRAPHVIZ_IS_NOT_THREAD_SAFE = Lock()


def new_diagram(**graph_attr: str) -> graphviz.Digraph:
    """An empty diagram of rounded boxes and arrows, on white."""
    text = {"fontname": FONT, "fontsize": "14", "fontcolor": INK}
    box = {"shape": "box", "style": "rounded,filled", "fillcolor": "white", "color": GREY}
    return graphviz.Digraph(
        graph_attr=text | {"bgcolor": "white", "pad": "0.08", "ranksep": "0.3"} | graph_attr,
        node_attr=text | box,
        edge_attr=text | {"color": GREY, "arrowsize": "0.7"},
    )


def laid_out(graph: graphviz.Digraph, alt: str, text: str = "") -> Picture:
    return Picture(_lay_out(graph.source), "svg+xml", alt, text)


def wrapped(text: str, width: int) -> str:
    """A user's text for an HTML-like label, wrapped, and with nothing that Graphviz acts on."""
    printable = "".join(sign if sign >= " " else " " for sign in text)
    lines = wrap(printable, width, max_lines=4, placeholder=" …") or [" "]
    return "<br/>".join(escape(graphviz.escape(line)) for line in lines)


@lru_cache(maxsize=64)
def _lay_out(dot: str) -> bytes:
    with _GRAPHVIZ_IS_NOT_THREAD_SAFE:
        _load_fonts()
        graph = pygraphviz.AGraph(string=dot)
        svg: bytes = graph.draw(format="svg", prog="dot")
        graph.close()
    return svg[svg.index(b"<svg") :]


@cache
def _load_fonts() -> None:
    """Graphviz's first layout complains about the system's font settings, from C. Hide that."""
    errors = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            pygraphviz.AGraph(string=f'graph {{ a [fontname="{FONT}"] }}').layout("dot")
    finally:
        os.dup2(errors, 2)
        os.close(errors)
