"""`iouviz`: start the app."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument("--host", default="localhost", help="0.0.0.0 opens the app to your network, for a class")
    parser.add_argument("--headless", action="store_true", help="don't open a browser")


def run(arguments: argparse.Namespace) -> None:
    from iouviz.ui.server import serve

    serve(arguments.host, arguments.port, headless=arguments.headless)
