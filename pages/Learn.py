"""Learn: lessons on the live canvas, a quiz and worksheets."""

from iouviz.ui import shell
from iouviz.ui.learn.course import course

with shell.page("Learn"):
    course()
