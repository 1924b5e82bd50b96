"""The only part of a check that touches a student's code: from a request to a reply.

Both are plain data, and neither holds an expected value or a mark, so this module can run in a
confined process. A request is `{"name"}`, and for a function also `{"calls", "banned",
"allowed"}`, with `{"long"}` if one call may take the question's whole time. A reply is one of
`{"missing"}`, `{"value"}`, `{"error"}`, `{"borrowed"}` and, for a function, `{"results"}`: a value
or an error for each call.
"""

import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import Any

from course_lib.labs.borrowing import Watch
from course_lib.labs.json_values import Plain, simplify, unpack

Request = dict[str, Plain]
Reply = dict[str, Plain]


def collect(
    request: Request,
    namespace: Mapping[str, Any],
    on_error: Callable[[BaseException], None] = lambda error: None,
) -> Reply:
    """Find the answer by name among a notebook's variables; if it is a function, call it."""

    def outcome(work: Callable[..., Any], *arguments: Any) -> Reply:
        try:
            return {"value": simplify(work(*arguments))}
        except (Exception, SystemExit) as error:
            on_error(error)
            return {"error": _described(error)}

    answer = namespace.get(request["name"], ...)
    if answer is ...:
        return {"missing": True}
    if "calls" not in request:
        return outcome(lambda: answer)
    if not callable(answer):
        return {"error": f"{request['name']} should be a function, but it has the type "
                f"{type(answer).__name__}. Does a later cell use the same name?"}  # fmt: skip
    watch = Watch(request["banned"], request["allowed"])
    with redirect_stdout(_Discard()), warnings.catch_warnings(action="ignore"):
        results = [watch.call(outcome, answer, *unpack(call)) for call in request["calls"]]
    watch.read(answer)
    return {"borrowed": watch.borrowed} if watch.borrowed else {"results": results}


def _described(error: BaseException) -> str:
    """The error, and the student's own line that led to it."""
    text = "".join(traceback.format_exception_only(error)).strip()[:250]
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == "__main__":
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"{text}\nin       {line[:120]}" if line else text
    return text


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
