"""Starts Streamlit on the app, in this process."""

from typing import TYPE_CHECKING

from streamlit import net_util
from streamlit.web import cli

from iouviz.paths import SITE

if TYPE_CHECKING:
    from iouviz.work import Work

# The files named on the command line, which every visitor starts with.
opening_work: "Work | None" = None


def serve(host: str, port: int | None, *, headless: bool, work: "Work | None" = None) -> None:
    """Run until interrupted. The other settings are in .streamlit/config.toml, beside the app."""
    global opening_work
    opening_work = work
    options = [f"--server.address={host}"]
    options += [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * headless
    if host in ("0.0.0.0", "::"):
        # Prints the address for a class to use, and stops Streamlit from asking an outside service for another.
        options.append(f"--browser.serverAddress={net_util.get_internal_ip()}")
    cli.main(["run", str(SITE / "app.py"), *options], standalone_mode=False)
