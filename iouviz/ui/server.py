"""Starts Streamlit on the app, in this process."""

from streamlit.web import cli

from iouviz.paths import SITE


def serve(host: str, port: int | None, *, headless: bool) -> None:
    """Run until interrupted. The other settings are in .streamlit/config.toml, beside the app."""
    options = [f"--server.address={host}"]
    options += [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * headless
    cli.main(["run", str(SITE / "app.py"), *options], standalone_mode=False)
