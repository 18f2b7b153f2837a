"""What holds for every lesson, including one that a teacher adds."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

from iouviz import InputError
from iouviz.lessons import LESSONS, find_place
from iouviz.ui.learn.step import traced

ROOT = Path(__file__).parents[2]
STEPS = {f"{lesson.name}/{step.name}": step for lesson in LESSONS.values() for step in lesson.steps}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_step_traces_and_leaves_no_markup_unread(step):
    live, _ = traced(step)
    panel = live["json"].partition('"panel":')[2].partition('","boxes"')[0]
    assert step.title in panel
    assert not re.search(r"\{[\w.]+(:\w+)?\}|\[(a|b|overlap|penalty|union) |\*\*|`|\\u27e8", panel)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_ends_in_its_one_challenge_which_opens_unsolved(lesson):
    assert [step for step in lesson.steps if step.goals] == [lesson.steps[-1]]
    assert not lesson.steps[-1].at().value("solved")


def test_every_step_has_a_link_of_its_own():
    assert len(STEPS) == sum(len(lesson.steps) for lesson in LESSONS.values())
    for address, step in STEPS.items():
        assert re.fullmatch(r"[a-z0-9-]+/[a-z0-9-]+", address)
        assert find_place(dict(zip(("lesson", "step"), address.split("/"), strict=True))).step is step


def test_the_manual_lists_every_link():
    """Links are pasted into slides, so a name that changes should have to be changed there too."""
    rows = re.findall(r"^\| \d+\. .* \| `(.+)` \| (.+) \|$", (ROOT / "docs/lessons.md").read_text("utf-8"), re.M)
    assert [f"{lesson}/{step.strip('`')}" for lesson, steps in rows for step in steps.split(", ")] == list(STEPS)


def test_the_manuals_example_works():
    text = (ROOT / "docs/lessons.md").read_text("utf-8")
    example = doctest.DocTestParser().get_doctest(text, {}, "lessons.md", None, 0)
    outcome = doctest.DocTestRunner().run(example, clear_globs=False)
    assert outcome.attempted and not outcome.failed
    assert all(traced(step) for step in example.globs["LESSON"].steps)


@pytest.mark.parametrize(
    ("query", "message"),
    [({"lesson": "io"}, "lesson 'io'.*formats"), ({"lesson": "iou", "step": "9"}, "step '9'.*union")],
)
def test_an_unknown_name_lists_the_known(query, message):
    with pytest.raises(InputError, match=message):
        find_place(query)


def test_the_page_loads_nothing_heavy():
    script = (
        "import sys, iouviz.ui.learn.course; from iouviz.ui.learn.step import LESSONS, traced;"
        "[traced(step) for lesson in LESSONS.values() for step in lesson.steps];"
        "print(*{'pandas', 'matplotlib', 'cv2', 'altair'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT).strip() == ""
