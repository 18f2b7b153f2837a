"""Evaluate: from IoU to mAP on a whole data set, with a way down to every box."""

from iouviz.ui import shell
from iouviz.ui.evaluate.page import evaluate
from iouviz.ui.workspace import workspace

with shell.page("Evaluate"):
    evaluate(workspace())
