"""A part of a question as a row of boxes, and every answer that the page compares them with."""

import math
from dataclasses import asdict
from typing import Any

from course_lib.labs.compare import leaves, normal
from course_lib.labs.part import ONLY_ROUNDED, Part
from course_lib.labs.questions import PERCENTAGE, as_percentage


def boxes(part: Part) -> list[tuple[str, list[str]]]:
    """Each item of the answer, as its label and the kinds of its boxes. A point has two boxes."""
    expected = normal(part.expected)
    items = {"": expected}
    if isinstance(expected, dict):
        items = expected
    elif isinstance(expected, list):
        items = {f"{number}.": item for number, item in enumerate(expected, start=1)}
    return [(str(label), list(map(_kind, leaves(item)))) for label, item in items.items()]


def answer_key(part: Part) -> dict[str, Any]:
    """What `Part.judge` compares an answer with. Each answer here has a value for each box."""
    expected = normal(part.expected)
    right = (_by_box(answer, expected) for answer in part.right_answers())
    mistakes = [
        {"name": mistake.name, "says": mistake.feedback, "gives": gives, "own": own}
        for own, some in [(True, part.own_mistakes()), (False, part.carried_mistakes())]
        for mistake in some
        if (gives := _by_box(normal(mistake.gives), expected))
    ]
    percentage = as_percentage(expected)
    return {
        "name": part.name,
        "marks": part.marks,
        "uses": list(part.uses),
        "kinds": list(map(_kind, leaves(expected))),
        "right": list(filter(None, right)),
        "mistakes": mistakes,
        "percentage": {"says": PERCENTAGE.feedback, "gives": _by_box(percentage, expected)},
        "tolerances": {
            "usual": asdict(part.tolerance),
            "close": asdict(part.tolerance.close),
            "strict": asdict(part.strict_tolerance),
            "rounded": asdict(ONLY_ROUNDED),
        },
    }


def _kind(leaf: Any) -> str:
    return "rows" if isinstance(leaf, set) else "word" if isinstance(leaf, str) else "number"


def _by_box(value: Any, shape: Any) -> list[Any] | None:
    """The value for each box; or None if it has another shape, and so can never be typed."""
    if isinstance(shape, dict):
        if not isinstance(value, dict) or value.keys() != shape.keys():
            return None
        return _by_box([value[key] for key in shape], list(shape.values()))
    if isinstance(shape, list):
        if not isinstance(value, list) or len(value) != len(shape):
            return None
        items = list(map(_by_box, value, shape))
        return None if None in items else [leaf for item in items for leaf in item or ()]
    match value:
        case set():
            return [" ".join(map(str, sorted(value)))]
        case str():
            return [value.lower()]
        case int():
            return [{"whole": value}]  # which has no tolerance
        case float() if math.isfinite(value):
            return [value]
    return None
