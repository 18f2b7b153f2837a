"""The Playground: drag or type two boxes, and see the overlap and every IoU variant live."""

from iouviz.ui import shell
from iouviz.ui.playground.fields import coordinates
from iouviz.ui.playground.picture import picture
from iouviz.ui.playground.state import playground
from iouviz.ui.playground.toolbar import toolbar

with shell.page("Playground"):
    state = playground()
    state.follow_address_bar()
    toolbar(state)
    picture(state)
    coordinates(state)
