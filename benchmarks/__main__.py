"""Run the benchmarks, and print the figures behind docs/performance.md."""

import argparse
from importlib import import_module

TITLES = {
    "playground": "The Playground",
    "geometry": "Geometry",
    "inspecting": "Inspect",
    "suppression": "NMS",
    "reading": "Reading files",
    "doctor": "The doctor",
    "classroom": "Learn",
    "evaluation": "Scoring a data set",
    "evaluate_page": "Evaluate",
    "waits": "Other waits",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(TITLES)}")
names = parser.parse_args().names or list(TITLES)
if unknown := set(names) - set(TITLES):
    parser.error(f"there is no benchmark called {unknown.pop()}; choose from {', '.join(TITLES)}")

for name in names:
    print(f"\n## {TITLES[name]}\n\n| What | Measured | Target | |\n|---|---|---|---|", flush=True)
    import_module(f"benchmarks.{name}").main()
