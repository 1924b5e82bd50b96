"""A question without an instant verdict. Only the lecturer's key can judge it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from course_lib.labs.answers import Reply, Request
from course_lib.labs.compare import leaves
from course_lib.labs.forms import Form, FormError
from course_lib.labs.json_values import restore, unpack
from course_lib.labs.literals import shown
from course_lib.labs.questions import Question, packed_calls
from course_lib.labs.verdict import Status, Verdict

Ruling = tuple[float, str] | tuple[float, str, str]
"""The share of the marks, where True is all and False is none; the reason, for the student; and
perhaps a doubt, for the lecturer."""


@dataclass(kw_only=True)
class Sealed(Question):
    """A value or, given `calls`, a function, which may use any library.

    A student's check calls the function on each tuple of arguments in `calls`, and tests only the
    `form` of what comes back. For marking, the key supplies `rule` and other `calls`.
    """

    kind = "sealed"

    form: Form
    calls: Sequence[tuple[Any, ...]] = ()
    rule: Callable[[Any], Ruling] | None = None

    def request(self, seed: str | int | None = None) -> Request:
        if not self.calls:
            return {"name": self.name}
        calls = packed_calls(self.name, self.calls)
        return {"name": self.name, "calls": calls, "banned": [], "allowed": [], "long": True}

    def _judge(self, request: Request, reply: Reply) -> Verdict | None:
        match reply:
            case {"value": _} if not self.calls:
                return self._judge_results([reply], [()])
            case {"results": list(results)} if results and len(results) == len(self.calls):
                if all(isinstance(result, dict) for result in results):
                    return self._judge_results(results, unpack(request["calls"]))
        return None

    def _judge_results(self, results: list[Reply], calls: list[tuple[Any, ...]]) -> Verdict:
        # Without the key these are not the calls that marking makes, so they decide no mark.
        failed = Status.FRAGILE if self.calls and self.rule is None else Status.WRONG
        if errors := [str(result["error"])[:400] for result in results if "error" in result]:
            return self._verdict(failed, "It stops with an error.", errors[0], "error")
        given = [restore(result.get("value")) for result in results]
        if any(leaf is ... for leaf in leaves(given)):
            return self._verdict(Status.NOT_ATTEMPTED, "It still gives ...")
        try:
            read = [self.form(value, *call) for value, call in zip(given, calls, strict=True)]
        except FormError as error:
            return self._verdict(failed, f"Its form is not right. {error}", mistake="form")
        if self.rule is None:
            return self._verdict(Status.SEALED)
        share, reason, *doubt = self.rule(read if self.calls else read[0])
        if not 0 <= share <= 1:
            raise ValueError(f"the key gives {self.name} the share {share}; give 0 to 1")
        status = Status.RIGHT if share == 1 else Status.PARTLY if share else Status.WRONG
        detail = "" if self.calls else f"Your answer: {shown(given[0], 120)}"
        verdict = self._verdict(status, reason, detail)
        return replace(verdict, share=float(share), doubt="".join(doubt))
