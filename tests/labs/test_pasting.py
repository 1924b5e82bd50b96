"""Students can read the labs' definitions and hints. Pasted into a cell, they earn nothing."""

import inspect
import re
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from course_lib.labs import Function
from course_lib.labs.answers import collect
from course_lib.labs.sheet import DEFINITIONS
from tests.labs.helpers import IDS, every_lab, every_master, master, run, sheet_of

SOURCES = (DEFINITIONS, "course_lib.labs.problems")


def pasted(module, done):
    """The module's code as run in a notebook, with what it imports from other labs' files."""
    if module not in done:
        copy = done[module] = ModuleType("__main__")
        exec(Path(module.__file__).read_text(encoding="utf-8"), vars(copy))
        for name, value in list(vars(copy).items()):
            if inspect.ismodule(value) and value.__name__.startswith(SOURCES):
                setattr(copy, name, pasted(value, done))
            elif inspect.isfunction(value) and value.__module__.startswith(SOURCES):
                source = pasted(sys.modules[value.__module__], done)
                setattr(copy, name, getattr(source, value.__name__, value))
    return done[module]


def pasted_lab(lab):
    """The lab's function questions, and every function that was pasted with them."""
    done = {}
    copy = pasted(import_module(f"{DEFINITIONS}.lab_{lab.replace('-', '_')}"), done)
    values = (value for module in done.values() for value in vars(module).values())
    return copy.FUNCTIONS, [f for f in values if getattr(f, "__module__", "") == "__main__"]


def verdict(lab, name, function):
    """On the fixed examples alone, which are enough to catch it."""
    question = sheet_of(lab, IDS[0]).question(name)
    request = replace(question, trials=0).request()
    return question.judge(request, collect(request, {name: function}))


@every_lab
def test_a_pasted_reference_is_caught_as_a_ready_made_function(lab):
    questions, _ = pasted_lab(lab)
    found = {q.name: verdict(lab, q.name, q.reference).mistake for q in questions}
    assert found == dict.fromkeys(found, "ready-made function")


@every_lab
def test_no_other_pasted_function_answers_any_question(lab):
    questions, functions = pasted_lab(lab)
    for question in questions:
        arguments = question.examples[0]
        for function in filter(inspect.isfunction, functions):
            try:
                inspect.signature(function).bind(*arguments)
            except TypeError:
                continue
            assert not verdict(lab, question.name, function).earned, (question.name, function)


# These hold no step of the answer: they give back an argument, or work out something else.
UNLIKE_THE_ANSWER = {
    ("prune", "nothing pruned"),
    ("out_of_bag", "rows in the bag"),
    ("majority", "votes averaged"),
    ("log_odds", "share for score"),
    ("newton_value", "mean residual"),
    ("find_posteriors", "logarithms divided"),
    ("count_matrix", "one row shared"),
    ("deal_folds", "classes ignored"),
    ("predict_held_out", "trained on every row"),
}


@every_lab
def test_a_pasted_mistake_cannot_be_mended_into_an_answer(lab):
    uncaught = {
        (question.name, mistake.name)
        for question in pasted_lab(lab)[0]
        for mistake in question.mistakes
        if verdict(lab, question.name, mistake.gives).mistake != "ready-made function"
    }
    assert uncaught - UNLIKE_THE_ANSWER == set()


@every_master
def test_no_code_in_a_hint_is_a_whole_answer(lab):
    namespace = run(master(lab), sheet_of(lab, IDS[0]))
    for question in (q for q in sheet_of(lab, IDS[0]).questions if type(q) is Function):
        signature = inspect.signature(namespace[question.name])
        for code in re.findall(r"`([^`]+)`", " ".join(question.hints)):
            source = f"def answer{signature}: return eval({code!r}, globals() | locals())"
            exec(source, namespace)
            assert not verdict(lab, question.name, namespace["answer"]).earned, code
