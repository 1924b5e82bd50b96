"""A picture that can be touched: where its handles are, and what a place on it means."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast
from xml.etree import ElementTree

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox, BboxTransformFrom, IdentityTransform, Transform

from course_lib.picture import Picture


class Handle(NamedTuple):
    """Something to press or drag. The picture must draw it: the browser adds only a focus ring."""

    name: str  # the same in every frame, so that a drag and the keyboard's focus stay with it
    label: str  # for a screen reader
    x: float
    y: float
    width: float = 0  # a handle is never smaller than a fingertip
    height: float = 0
    moves: bool = True


class Touch(NamedTuple):
    """A press, one move of a drag, or a double click or the Delete key on a handle."""

    kind: Literal["press", "drag", "remove"]
    handle: str | None  # None on the open part of the picture
    x: float  # in the units of the axes, and within their limits
    y: float


@dataclass(frozen=True, repr=False)
class Surface(Picture):
    """Places on it are shares of its width and height, from the lower left corner."""

    handles: tuple[Handle, ...] = ()
    area: tuple[float, ...] = (0, 0, 1, 1)  # left, bottom, right and top, where a drag stops
    open: bool = False  # does a touch between the handles count?
    to_shares: Transform = field(default_factory=IdentityTransform, compare=False)


def on_axes(
    picture: Picture, axes: Axes, handles: Iterable[Handle] = (), *, open: bool = False
) -> Surface:
    """A canvas's `picture`, with `handles` at places that are given in the units of its `axes`."""
    whole = BboxTransformFrom(axes.figure.bbox)
    to_shares = cast(Transform, (axes.transData + whole).frozen())

    def placed(handle: Handle) -> Handle:
        centre, half = np.array([handle.x, handle.y]), np.array([handle.width, handle.height]) / 2
        middle, low, high = to_shares.transform([centre, centre - half, centre + half]).tolist()
        width, height = abs(high[0] - low[0]), abs(high[1] - low[1])
        return handle._replace(x=middle[0], y=middle[1], width=width, height=height)

    area = tuple(map(float, axes.bbox.transformed(whole).extents))
    parts = picture.data, picture.format, picture.alt, picture.text
    return Surface(*parts, tuple(map(placed, handles)), area, open, to_shares)


def on_nodes(drawing: Picture, labels: Mapping[str, str]) -> Surface:
    """A Graphviz drawing, in which the nodes that `labels` names can be pressed."""
    svg = ElementTree.fromstring(drawing.data)
    *_, width, height = _numbers(svg.attrib["viewBox"])
    graph = svg.findall("{*}g")[0]
    *_, across, down = _numbers(graph.attrib["transform"])  # it ends in translate(x y)
    nodes = {node.findtext("{*}title"): node for node in graph.findall("{*}g[@class='node']")}
    handles = []
    for name in filter(nodes.__contains__, labels):
        outlines = " ".join(part.get("points") or part.get("d", "") for part in nodes[name].iter())
        points = (np.reshape(_numbers(outlines), (-1, 2)) + np.array([across, down])) / [
            width,
            height,
        ]
        box = Bbox([points.min(axis=0), points.max(axis=0)])
        x, y = float(box.intervalx.mean()), 1 - float(box.intervaly.mean())
        handles.append(Handle(name, labels[name], x, y, box.width, box.height, moves=False))
    return Surface(drawing.data, drawing.format, drawing.alt, drawing.text, tuple(handles))


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]
