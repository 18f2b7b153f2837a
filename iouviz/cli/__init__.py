"""The `iouviz` command.

Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`, imported only when it is asked for.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from iouviz import __version__
from iouviz.errors import InputError, choose

COMMANDS = {
    "compare": ("compare", "measure two boxes"),
    "boxes": ("boxes", "show how a file or folder is read"),
    "inspect": ("inspect", "explain each prediction on one image"),
    "eval": ("evaluate", "score a data set"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words and not words[0].startswith("-"):
            name = words.pop(0)
            module, summary = choose(COMMANDS, name, "command")
            parser = argparse.ArgumentParser(f"iouviz {name}", description=summary.capitalize() + ".")
        else:
            module, parser = "serve", _top_parser()
        command = import_module(f"iouviz.cli.{module}")
        command.add_arguments(parser)
        # A leading space stops argparse from taking a box such as -5,0,10,10 for an option.
        command.run(parser.parse_args([f" {word}" if re.match(r"-[\d.]+[,;\s]", word) else word for word in words]))
    except BrokenPipeError:
        return 0
    except (InputError, OSError) as error:
        print(f"iouviz: {error}", file=sys.stderr)
        return 2
    return 0


def _top_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  iouviz {name:9}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "iouviz",
        description="Open the app in a browser.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"iouviz {__version__}")
    return parser
