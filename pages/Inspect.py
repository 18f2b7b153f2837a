"""Inspect: open an image with its boxes, and learn why each prediction did or didn't count."""

from iouviz.ui import shell
from iouviz.ui.inspect.page import inspect
from iouviz.ui.workspace import workspace

with shell.page("Inspect"):
    inspect(workspace())
