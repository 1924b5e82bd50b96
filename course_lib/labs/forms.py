"""The forms that a sealed answer can be asked to have.

A form gets the answer, and then the arguments if a function returned it. It gives the answer in
one standard type for the key, or raises `FormError`. It knows nothing of what is right.
"""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.errors import listed
from course_lib.labs.json_values import Labelled
from course_lib.labs.literals import shown

if TYPE_CHECKING:
    import pandas as pd

Form = Callable[..., Any]


class FormError(Exception):
    """Its text tells the student what to give."""


def one_of(*options: Any) -> Form:
    """One of these words or numbers, in any case or spacing. The key gets it as spelt here."""
    spellings = {_spelling(option): option for option in options}

    def read(answer: Any, *_: Any) -> Any:
        if (spelling := _spelling(answer)) not in spellings:
            wanted = listed([shown(option) for option in options], 20)
            raise FormError(f"Give one of {wanted}, not {shown(answer, 60)}.")
        return spellings[spelling]

    return read


def some_of(*options: Any) -> Form:
    """A list or set of these. The key gets a set."""
    each = one_of(*options)
    return lambda answer, *_: set(map(each, answer if isinstance(answer, set) else _list(answer)))


def number(low: float = -math.inf, high: float = math.inf) -> Form:
    """A finite number from `low` to `high`. The key gets a float."""

    def read(answer: Any, *_: Any) -> float:
        if not isinstance(answer, int | float) or not math.isfinite(answer):
            raise FormError(f"Give a number, not {shown(answer, 60)}.")
        if not low <= answer <= high:
            raise FormError(f"Give a number from {low:g} to {high:g}, not {shown(answer)}.")
        return float(answer)

    return read


def list_of(form: Form, length: int) -> Form:
    """So many values of this form, in order. The key gets an array."""

    def read(answer: Any, *_: Any) -> Any:
        if len(values := _list(answer)) != length:
            raise FormError(f"Give {length} values, not {len(values)}.")
        return np.array([form(value) for value in values])

    return read


def each_row(form: Form) -> Form:
    """A value of this form for each row of a function's last argument. The key gets an array."""
    return lambda answer, *arguments: list_of(form, len(arguments[-1]))(answer)


def table(columns: dict[str, Form], fewest: int, most: int) -> Form:
    """A DataFrame, a dict of columns or a list of rows. The key gets a DataFrame."""

    def read(answer: Any, *_: Any) -> "pd.DataFrame":
        import pandas as pd

        if isinstance(answer, dict):
            cells = [_list(column) for column in answer.values()]
            if len(set(map(len, cells))) > 1:
                raise FormError("Give every column the same number of rows.")
            answer = [dict(zip(answer, row, strict=True)) for row in zip(*cells, strict=True)]
        rows = [_row(row, list(columns)) for row in _list(answer)]
        if not fewest <= len(rows) <= most:
            raise FormError(f"Give from {fewest} to {most} rows, not {len(rows)}.")
        return pd.DataFrame({name: [columns[name](row[name]) for row in rows] for name in columns})

    return read


def _row(row: Any, names: Sequence[str]) -> dict[Any, Any]:
    if isinstance(row, Labelled):
        row = dict(zip(row.labels, row.values, strict=True))
    elif isinstance(row, list) and len(row) == len(names):
        row = dict(zip(names, row, strict=True))
    if not isinstance(row, dict) or set(row) != set(names):
        raise FormError(f"Give a table with exactly the columns {listed(names, 20)}.")
    return row


def _list(answer: Any) -> list[Any]:
    if isinstance(answer, Labelled):
        return answer.values
    if not isinstance(answer, list):
        raise FormError(f"Give a list, an array or a pandas object, not {shown(answer, 60)}.")
    return answer


def _spelling(value: Any) -> Any:
    """The same for 1, 1.0 and True, and for "Yes" and " yes"."""
    if isinstance(value, str):
        return "".join(value.lower().split())
    return value if isinstance(value, int | float | np.generic) else None
