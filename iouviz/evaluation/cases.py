"""The boxes behind a number."""

from dataclasses import dataclass

import numpy as np

from iouviz.detections import Dataset, Flags, Indices
from iouviz.overlaps import NONE


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows of predictions beside rows of truths. Either is NONE where a case has no such box."""

    prediction: Indices
    truth: Indices

    def __len__(self) -> int:
        return len(self.prediction)

    @classmethod
    def of_predictions(cls, chosen: Flags) -> "Cases":
        rows = np.flatnonzero(chosen)
        return cls(rows, np.full_like(rows, NONE))

    @classmethod
    def of_truths(cls, chosen: Flags) -> "Cases":
        rows = np.flatnonzero(chosen)
        return cls(np.full_like(rows, NONE), rows)

    @classmethod
    def joined(cls, *parts: "Cases") -> "Cases":
        return cls(np.concatenate([part.prediction for part in parts]), np.concatenate([part.truth for part in parts]))

    def take(self, rows: Indices | Flags) -> "Cases":
        return Cases(self.prediction[rows], self.truth[rows])

    def images(self, dataset: Dataset) -> Indices:
        """The image that each case is on."""
        return self._either(dataset.predictions.image, dataset.truth.image)

    def labels(self, dataset: Dataset) -> Indices:
        """The class that each case counts towards."""
        return self._either(dataset.predictions.label, dataset.truth.label)

    def _either(self, of_predictions: Indices, of_truths: Indices) -> Indices:
        values, predicted = np.empty(len(self), np.intp), self.prediction != NONE
        values[predicted] = of_predictions[self.prediction[predicted]]
        values[~predicted] = of_truths[self.truth[~predicted]]
        return values
