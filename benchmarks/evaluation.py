"""Evaluation beside pycocotools, faster-coco-eval and hotcoco.

Each run from files to figures is a process of its own, which gives its peak memory too. pycocotools needs minutes, so
it runs once for each set, and not at all with --quick. On 1,200 classes faster-coco-eval needs about 7 GB.
"""

import argparse
import contextlib
import io
import json
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import duration, report, side_by_side

COCO = {"images": 5000, "classes": 80, "truths": 36_000, "predictions": 500_000}
SETS = {
    "COCO's size": COCO,
    "crowded images": {"images": 500, "classes": 1, "truths": 75_000, "predictions": 150_000, "size": (2000, 1500)},
    "1,200 classes": COCO | {"classes": 1200},
}
# The modules of each rival's COCO and of its evaluator, and the evaluator's name.
RIVALS = {
    "hotcoco": ("hotcoco", "hotcoco", "COCOeval"),
    "faster-coco-eval": ("faster_coco_eval", "faster_coco_eval", "COCOeval_faster"),
    "pycocotools": ("pycocotools.coco", "pycocotools.cocoeval", "COCOeval"),
}
TIMES_AS_FAST = {"hotcoco": 0.5, "faster-coco-eval": 4, "pycocotools": 30}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    figures: list[float]


def write_files(folder, settings, model="a"):
    from iouviz.evaluation.simulated import simulate

    def rows(side, **columns):
        xywh = side.xyxy.copy()
        xywh[:, 2:] -= xywh[:, :2]
        columns = {"image_id": side.image + 1, "category_id": side.label + 1, "bbox": xywh.round(2), **columns}
        return [
            dict(zip(columns, row, strict=True)) for row in zip(*(c.tolist() for c in columns.values()), strict=True)
        ]

    dataset = getattr(simulate(**settings), model)
    truth, predictions = dataset.truth, dataset.predictions
    annotations = rows(truth, area=truth.area, iscrowd=truth.crowd.astype(int))
    labels = {
        "images": [{"id": i.id, "file_name": i.name, "width": i.size[0], "height": i.size[1]} for i in truth.images],
        "categories": [category._asdict() for category in truth.classes],
        "annotations": [{"id": number, **row} for number, row in enumerate(annotations, 1)],
    }
    paths = str(Path(folder, "truth.json")), str(Path(folder, f"results_{model}.json"))
    for path, content in zip(paths, (labels, rows(predictions, score=predictions.score)), strict=True):
        Path(path).write_text(json.dumps(content))
    return paths


def scorer(tool):
    """A function from two files to the twelve figures, with the tool already imported."""
    if tool == "iouviz":
        from iouviz import evaluate

        return lambda *paths: [-1 if value is None else value for value in evaluate(*paths).metrics.values()]
    data, home, name = RIVALS[tool]
    read, evaluator = import_module(data).COCO, getattr(import_module(home), name)

    def score(truth, results):
        labels = read(truth)
        run = evaluator(labels, labels.loadRes(results), "bbox")
        run.evaluate()
        run.accumulate()
        run.summarize()
        return [float(value) for value in run.stats[:12]]

    return score


def measure_here(tool, *paths):
    score = scorer(tool)
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.perf_counter()
        figures = score(*paths)
        seconds = time.perf_counter() - start
    # getrusage would count the parent's memory from before the exec.
    [peak] = [line.split()[1] for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line]
    print(json.dumps(Run(seconds, int(peak) / 1024, figures)))


def measure(tool, paths):
    command = [sys.executable, "-m", "benchmarks.evaluation", "--measure", tool, *paths]
    return Run(*json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1]))


def typical(runs):
    return runs[0]._replace(seconds=statistics.median(run.seconds for run in runs))


def files_to_figures(name, paths, quick):
    turns = [(measure("iouviz", paths), measure("hotcoco", paths)) for _ in range(5)]
    ours, hotcoco = map(typical, zip(*turns, strict=True))
    rivals = {"hotcoco": hotcoco, "faster-coco-eval": measure("faster-coco-eval", paths)}
    if not quick:
        rivals["pycocotools"] = measure("pycocotools", paths)
    for tool, theirs in rivals.items():
        speed, target = theirs.seconds / ours.seconds, TIMES_AS_FAST[tool]
        gap = max(abs(a - b) for a, b in zip(ours.figures, theirs.figures, strict=True))
        times = f"{duration(ours.seconds)} against {duration(theirs.seconds)}: {speed:.2f}× as fast"
        report(
            f"Files to twelve figures, {name}, beside {tool}",
            f"{times}; figures within {gap:.0e}",
            f"{target}×",
            speed >= target,
        )
    memory = f"{ours.megabytes:.0f} MB; " + ", ".join(f"{tool} {run.megabytes:.0f} MB" for tool, run in rivals.items())
    met = None if quick else ours.megabytes < rivals["pycocotools"].megabytes / 2
    report(f"Peak memory, {name}", memory, "under half of pycocotools'", met)


def new_threshold(name, paths):
    import hotcoco

    from iouviz import evaluate

    result, labels = evaluate(*paths), hotcoco.COCO(paths[0])
    results = labels.loadRes(paths[1])

    def theirs():
        # Only what one AP needs: one threshold, one size range and one limit.
        run = hotcoco.COCOeval(labels, results, "bbox")
        run.params.iouThrs, run.params.maxDets = [0.62], [100]
        run.params.areaRng, run.params.areaRngLbl = [[0, 1e10]], ["all"]
        run.evaluate()
        run.accumulate()

    result.at(0.5)
    ours, rival = side_by_side(lambda: result.at(0.62).ap, theirs)
    measured = f"{duration(ours)} against {duration(rival)}: {rival / ours:.1f}× as fast"
    report(f"AP at a new threshold, {name}, beside hotcoco", measured, "3×", rival / ours >= 3)


def ten_times_the_data(folder):
    runs = []
    for share in (1, 10):
        paths = write_files(folder, COCO | {key: COCO[key] * share for key in ("images", "truths", "predictions")})
        runs.append(typical([measure("iouviz", paths) for _ in range(3)]))
    longer, larger = runs[1].seconds / runs[0].seconds, runs[1].megabytes / runs[0].megabytes
    report(
        "Ten times COCO's size", f"{longer:.1f}× the time, {larger:.1f}× the memory", "12×", max(longer, larger) <= 12
    )


def one_crowded_image():
    from iouviz.evaluation.simulated import simulate
    from iouviz.verdicts import judge

    sizes = {2000: (2000, 1500), 20_000: (6325, 4743)}  # equally dense
    scenes = [simulate(images=1, classes=1, truths=n, predictions=n, size=size).a for n, size in sizes.items()]
    few, many = side_by_side(*(partial(judge, scene, protocol="ultralytics") for scene in scenes))
    report("Verdicts on one image, 20,000 boxes a side", f"{duration(many)}, {many / few:.1f}× the time for 2,000")


def two_models():
    from iouviz.evaluation import evaluate_dataset
    from iouviz.evaluation.comparison import bootstrap
    from iouviz.evaluation.simulated import simulate

    a, b = map(evaluate_dataset, simulate(**COCO))
    ten, one = side_by_side(partial(bootstrap, a, b), partial(bootstrap, a, b, 0.5), rounds=1)
    report("Bootstrap of two models, COCO's size", f"{duration(one)} at one threshold, {duration(ten)} at ten")


def main(quick=False):
    with tempfile.TemporaryDirectory() as folder:
        for name, settings in SETS.items():
            paths = write_files(folder, settings)
            files_to_figures(name, paths, quick)
            new_threshold(name, paths)
        if not quick:
            ten_times_the_data(folder)
    one_crowded_image()
    two_models()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out pycocotools and the tenfold set")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    measure_here(*arguments.measure) if arguments.measure else main(arguments.quick)
