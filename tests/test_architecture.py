"""Imports run one way: geometry at the bottom, Streamlit only at the top."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imports(path):
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


IMPORTS = {module_name(path): imports(path) for path in (ROOT / "iouviz").rglob("*.py")}


def importers_of(package):
    return {module for module, names in IMPORTS.items() if any(f"{name}.".startswith(f"{package}.") for name in names)}


def test_geometry_imports_nothing_of_ours():
    assert "iouviz.geometry" not in importers_of("iouviz")


def test_only_the_interface_knows_streamlit():
    users = importers_of("streamlit") | importers_of("iouviz.ui")
    assert {module for module in users if not module.startswith("iouviz.ui")} == {"iouviz.cli.serve"}
    assert all(module.startswith(("iouviz.cli", "iouviz.__main__")) for module in importers_of("iouviz.cli"))


def test_there_are_no_import_cycles():
    def home(name):
        return name if name in IMPORTS else name.rpartition(".")[0]

    graph = {module: {home(name) for name in names} - {module, "iouviz"} for module, names in IMPORTS.items()}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("iouviz.geometry") < order.index("iouviz.evaluation")


def test_importing_the_library_loads_nothing_heavy():
    script = "import sys, iouviz; iouviz.iou([0, 0, 1, 1], [0, 0, 1, 1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"streamlit", "matplotlib", "cv2", "pandas", "PIL"} & set(loaded)
