"""A line must not be drawn through periods for which there are no values."""

from datetime import timedelta

import numpy as np
import polars as pl

from app.core.dates import said_date
from app.core.remarks import Remark, warning
from app.core.values import plain

# A series has a rhythm if most of its steps are alike; elections have none.
_REGULAR_SHARE = 0.6
# Months and quarters differ a little in length.
_LONGER_STEP = 1.5
_FEWEST_POINTS = 3
# Whole numbers up to this are months, weeks or hours.
_WEEKS_OF_A_YEAR = 53
_A_DAY = timedelta(1)


def _positions(x: pl.Series, skips_weekends: bool) -> pl.Series | None:
    if skips_weekends:
        return pl.Series(np.busday_count(np.datetime64(0, "D"), x.cast(pl.Date).to_numpy()))
    if x.dtype.is_integer() and x.is_between(0, _WEEKS_OF_A_YEAR).all():
        return x.cast(pl.Int64)
    if x.dtype in (pl.Date, pl.Datetime):
        return x.cast(pl.Datetime("ms")).cast(pl.Int64)
    digits = x.cast(pl.String).str.replace("-", "")
    if digits.str.contains(r"^(19|20)\d\d(0[1-9]|1[0-2])$").all():
        return digits.str.head(4).cast(pl.Int64) * 12 + digits.str.tail(2).cast(pl.Int64)
    return digits.cast(pl.Int64) if digits.str.contains(r"^(1[89]|20)\d\d$").all() else None


def _has_only_working_days(x: pl.Series) -> bool:
    """As a series from Monday to Friday does, for which a weekend is no gap."""
    if x.dtype not in (pl.Date, pl.Datetime) or x.cast(pl.Date).n_unique() < x.n_unique():
        return False
    return set(x.dt.weekday()) == {1, 2, 3, 4, 5} and x.n_unique() > 5 and x.unique().sort().diff().min() == _A_DAY


def _after_a_gap(series: pl.DataFrame, usual: float, skips_weekends: bool) -> pl.Series:
    positions = _positions(series["x"], skips_weekends)
    assert positions is not None
    return (positions.diff() > _LONGER_STEP * usual).fill_null(False)


def with_gaps_left_open(data: pl.DataFrame) -> tuple[pl.DataFrame, list[Remark]]:
    """`data`, sorted by x, with the number of the `piece` that each point is on; as it is if it has no gaps."""
    known = data.drop_nulls("y")
    distinct, skips_weekends = known["x"].unique().sort(), _has_only_working_days(known["x"])
    positions = _positions(distinct, skips_weekends) if len(distinct) >= _FEWEST_POINTS else None
    if positions is None:
        return data, []
    steps = positions.diff().drop_nulls().to_numpy()
    usual = float(np.median(steps)) if len(steps) > 2 else float(steps.min())
    if (abs(steps - usual) < (_LONGER_STEP - 1) * usual).mean() < (_REGULAR_SHARE if len(steps) > 2 else 0.5):
        return data, []
    lines = known.partition_by("color") if "color" in known else [known]
    marked = pl.concat(
        line.with_columns(opens=_after_a_gap(line, usual, skips_weekends), before=pl.col("x").shift()) for line in lines
    )
    if (gaps := marked.filter("opens")).is_empty():
        return data, []
    start, end = (said_date(plain(gaps[name][0]).removesuffix("T00:00:00")) for name in ("before", "x"))
    pieces = marked.with_columns(piece=pl.col("opens").cum_sum()).drop("opens", "before")
    return pieces, [warning("line-has-gaps", count=gaps.height, start=start, end=end)]
