"""`iouviz`: start the app."""

import argparse

from iouviz.cli.options import add_reading_options, find_all_photos, load_dataset
from iouviz.errors import InputError
from iouviz.work import Inputs, Work


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument("--host", default="localhost", help="0.0.0.0 opens the app to your network, for a class")
    parser.add_argument("--headless", action="store_true", help="don't open a browser")
    parser.add_argument("--truth", metavar="T", help="file, folder or ZIP of true boxes to open; every visitor sees it")
    parser.add_argument("--pred", metavar="P", help="the same, of predictions")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 2**16:
        raise InputError(f"The port is {arguments.port}; it must be from 1 to 65535.")
    work = _work(arguments) if arguments.truth or arguments.pred or arguments.images else None

    from iouviz.ui.server import serve  # Streamlit is slow to import, and --help doesn't need it

    serve(arguments.host, arguments.port, headless=arguments.headless, work=work)


def _work(arguments: argparse.Namespace) -> Work:
    photos = find_all_photos(arguments.truth, arguments.pred, arguments)
    dataset = load_dataset(arguments.truth, arguments.pred, arguments, photos)
    if not dataset.images:
        raise InputError("Those files hold no images or boxes. Check the paths.")
    return Work(dataset, Inputs(photos=photos))
