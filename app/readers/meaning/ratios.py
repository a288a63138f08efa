"""Finds the two columns of which a third is the quotient, whatever the three are called."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from app.core.columns import Ratio

_FACTORS = (100, 1, 1_000, 100_000, 10_000)
_SAMPLE_ROWS = 24
# Fewer different values could agree by chance.
_FEWEST_VALUES = 4
_MOST_OPERANDS = 60
_MOST_DECIMALS = 6
# A published rate is rounded. If the rounding is coarser than this, agreement shows nothing.
_COARSEST_SHARE = 0.05


def _rounding_error(values: NDArray[np.float64]) -> float:
    decimals = next((n for n in range(_MOST_DECIMALS) if np.allclose(values.round(n), values, 0, 1e-9)), _MOST_DECIMALS)
    return 0.51 * 10.0**-decimals


def is_quotient(frame: pl.DataFrame, name: str, ratio: Ratio) -> bool:
    """In every row, as far as its rounding shows."""
    if not frame[ratio.numerator].dtype.is_numeric():
        return False
    target, above, below = (frame[one].to_numpy() for one in (name, ratio.numerator, ratio.denominator))
    usable = np.isfinite(target) & np.isfinite(above) & (below > 0)
    gaps = abs(ratio.factor * above[usable] / below[usable] - target[usable])
    return bool(target[usable].any() and (gaps <= _rounding_error(target[usable])).all())


class RatioFinder:
    def __init__(self, frame: pl.DataFrame, operands: Sequence[str]) -> None:
        self._sample = frame.gather_every(1 + frame.height // _SAMPLE_ROWS)
        self._names = list(operands[:_MOST_OPERANDS])
        self._values = self._sample.select(self._names).cast(pl.Float64).to_numpy()

    def ratio_behind(self, name: str) -> Ratio | None:
        target = self._sample[name].cast(pl.Float64).to_numpy()
        usable = np.isfinite(target) & (target != 0)
        target, error = target[usable], _rounding_error(target[usable])
        if (
            len(self._names) < 2
            or len(set(target)) < _FEWEST_VALUES
            or error > _COARSEST_SHARE * np.median(abs(target))
        ):
            return None
        values = self._values[usable]
        with np.errstate(all="ignore"):
            quotients = values[:, :, None] / values[:, None, :]
            for factor in _FACTORS:
                agree = (abs(quotients * factor - target[:, None, None]) <= error).all(axis=0)
                for numerator, denominator in np.argwhere(agree):
                    if name not in (self._names[numerator], self._names[denominator]):
                        return Ratio(self._names[numerator], self._names[denominator], factor)
        return None
