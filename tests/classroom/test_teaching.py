import re
from pathlib import Path
from urllib.parse import parse_qsl

from iouviz.lessons import LESSONS, find_place

GUIDE = Path(__file__).parents[2] / "docs" / "teaching.md"


def test_the_lesson_plan_links_to_real_steps_of_every_lesson():
    queries = re.findall(r"^\[.+\]: \S+\?(lesson=\S+)$", GUIDE.read_text(encoding="utf-8"), re.MULTILINE)
    assert {find_place(dict(parse_qsl(query))).lesson.name for query in queries} == set(LESSONS)
