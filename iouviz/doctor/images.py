"""Whether truth and predictions are about the same images."""

from dataclasses import replace
from functools import partial

import numpy as np

from iouviz.detections import Dataset, Flags, Indices
from iouviz.doctor.findings import Finding, Mend
from iouviz.readers.pairing import split_in

_MOST_NAMED = 5


def check_images(dataset: Dataset) -> list[Finding]:
    if not len(dataset.truth):
        return []  # predictions alone are simply shown
    labelled, predicted = (np.flatnonzero(np.bincount(side.image)) for side in (dataset.truth, dataset.predictions))
    strangers = predicted[np.isin(predicted, list(dataset.unlabelled))]
    if not len(strangers):
        return _other_splits(dataset, labelled, predicted)
    count = int(np.isin(dataset.predictions.image, strangers).sum())
    message = (
        f"Predictions on images that the truth lacks: {count:,}, on {len(strangers):,} of the {len(predicted):,} "
        f"predicted images ({listing(dataset, strangers)})."
    )
    if len(strangers) <= len(predicted) / 2:
        return [Finding("images", message, severity="warning")]
    bare = np.setdiff1d(labelled, predicted)
    if len(bare):
        message += f" The truth has {listing(dataset, bare)} instead."
    return [Finding("images", f"{message} Check that both come from the same split, and name their images alike.")]


def _other_splits(dataset: Dataset, labelled: Indices, predicted: Indices) -> list[Finding]:
    """A whole data set's truth, against predictions for one part of it."""
    if not len(predicted) or np.isin(labelled, predicted).all():
        return []
    splits = np.array([str(i.attributes.get("split") or split_in(i.source or i.name) or "") for i in dataset.images])
    wanted = sorted(set(splits[predicted].tolist()))
    idle = ~np.isin(splits, [*wanted, ""])
    if "" in wanted or not idle[labelled].any():
        return []
    message = (
        f"The predictions are all for {' and '.join(wanted)}, but the truth also holds "
        f"{' and '.join(np.unique(splits[idle]))}. Their {idle[dataset.truth.image].sum():,} boxes count as missed."
    )
    code = f"paths = [path for path in paths if set(path.parts) & set({wanted!r})]"
    return [Finding("images", message, Mend("truth", code, partial(_without_truth, idle)))]


def _without_truth(images: Flags, dataset: Dataset) -> Dataset:
    unlabelled = dataset.unlabelled.union(np.flatnonzero(images).tolist())
    return replace(dataset, truth=dataset.truth.take(~images[dataset.truth.image]), unlabelled=unlabelled)


def listing(dataset: Dataset, images: Indices) -> str:
    names = ", ".join(f"“{dataset.images[index].name}”" for index in images[:_MOST_NAMED])
    return names + (f" and {len(images) - _MOST_NAMED:,} more" if len(images) > _MOST_NAMED else "")
