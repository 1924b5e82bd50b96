"""Reads a project's two tables, and refuses a slip in them that would cost students marks."""

from functools import lru_cache
from math import sqrt
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from course_lib.errors import CourseError, listed
from course_lib.labs.json_values import MOST_CELLS
from course_lib.tables import read_table, split_target
from course_lib.tables.files import read_bytes

ZERO_AND_ONE = [0, 1]
MOST_HIDDEN = MOST_CELLS - 1000  # an answer holds a decision for each, and a little more


def students_table(source: Path | pd.DataFrame, positive: object) -> tuple[pd.DataFrame, list[Any]]:
    """The table with its class as 0 and 1, and what the source calls those two classes."""
    if isinstance(source, pd.DataFrame):
        table, name = source, "the project's table"
    else:
        table, name = _read(source), source.name
    y = _class_column(table, name)
    found = sorted(y.unique().tolist(), key=str)
    if len(found) != 2:
        raise CourseError(f"{_holds(y, name)}; put a class with two values last.")
    if positive not in found:
        raise CourseError(
            f"{_holds(y, name)}, and not {positive!r}; name the class that must not be missed, "
            f"as in project(..., positive={found[1]!r})."
        )
    classes = sorted(found, key=lambda value: value == positive)
    return _coded(table, classes), classes


def hidden_table(path: Path, data: Any) -> pd.DataFrame:
    """The hidden rows, with their class as 0 and 1, if they fit the students' `data.table`."""
    hidden, name = _read(path), path.name
    _check_columns(hidden, data.table, name)
    y, classes = _class_column(hidden, name), getattr(data, "classes", ZERO_AND_ONE)
    if set(y) != set(classes):
        raise CourseError(
            f"{_holds(y, name)}, but the students' file has {classes[0]!r} and {classes[1]!r}; "
            "give both files both classes, written in the same way."
        )
    if len(hidden) > MOST_HIDDEN:
        raise CourseError(f"{name} has {len(hidden):,} rows; keep at most {MOST_HIDDEN:,}.")
    hidden = _coded(hidden, classes)
    _check_unseen(hidden, data.table, name)
    return hidden


def _read(path: Path) -> pd.DataFrame:
    return _parsed(read_bytes(path), path.name)


@lru_cache(maxsize=4)
def _parsed(content: bytes, name: str) -> pd.DataFrame:
    try:
        return read_table(content, name, quiet=True).reset_index(drop=True)
    except CourseError as error:
        raise CourseError(f"Cannot read {name}. {error}") from error


def _class_column(table: pd.DataFrame, name: str) -> pd.Series:
    _, y = split_target(table)
    if y.hasnans:
        raise CourseError(
            f"In {name} the class, {y.name!r}, is missing in {y.isna().sum()} of the rows, first "
            f"in row {y.isna().argmax() + 1} under the header; fill in or delete those rows."
        )
    return y


def _holds(y: pd.Series, name: str) -> str:
    values = listed(sorted(map(repr, y.unique().tolist())), 5)
    return f"In {name} the last column, {y.name!r}, is the class. It holds {values}"


def _coded(table: pd.DataFrame, classes: list[Any]) -> pd.DataFrame:
    coded = table.copy()
    coded[table.columns[-1]] = (table.iloc[:, -1] == classes[1]).astype(int)
    return coded


def _check_columns(hidden: pd.DataFrame, table: pd.DataFrame, name: str) -> None:
    if list(hidden) != list(table):
        raise CourseError(
            f"{name} has the columns {listed(hidden, 30)}, but the students' table has "
            f"{listed(table, 30)}; make both files by splitting one table."
        )
    for column in table.columns[:-1]:
        ours, theirs = hidden[column].dropna(), table[column].dropna()
        if len(ours) and len(theirs) and is_numeric_dtype(ours) != is_numeric_dtype(theirs):
            raise CourseError(
                f"The column {column!r} has values such as {ours.tolist()[0]!r} in {name}, but "
                f"{theirs.tolist()[0]!r} in the students' table; write numbers in both, or words."
            )


def _check_unseen(hidden: pd.DataFrame, table: pd.DataFrame, name: str) -> None:
    """By chance, a hidden row has a twin in the table about as often as the table's own rows do."""
    both = pd.concat([table, hidden], ignore_index=True).round(9)
    kinds = both.groupby(list(both), dropna=False, observed=True).ngroup()
    seen, unseen = kinds.iloc[: len(table)], kinds.iloc[len(table) :]
    shared, rate = unseen.isin(seen), seen.duplicated(keep=False).mean()
    # Chance moves the rate too, and doubly, since twins come in pairs.
    error = sqrt(len(hidden) * rate * (1 - rate) * (1 + 2 * len(hidden) / len(table)))
    if shared.sum() > len(hidden) * rate + 4 * error + 10:
        raise CourseError(
            f"{shared.sum():,} of the {len(hidden):,} rows of {name} are in the students' table "
            f"too, first row {shared.argmax() + 1} under the header. That is more than chance "
            "explains; split the table again, so that each row goes into one file."
        )
