"""Gives the cells that go into one column of a stack one type, and keys one width."""

from collections.abc import Sequence

import polars as pl


def _as_text(cells: pl.Series) -> pl.Series:
    """A whole number is written without ".0", as a table that has it as text would."""
    text = cells.cast(pl.String)
    return text.str.strip_suffix(".0") if cells.dtype.is_float() else text


def _are_digits(cells: pl.Series) -> bool:
    return bool(cells.drop_nulls().str.contains(r"^[0-9]+$").all())


def _with_zeros(many: list[pl.Series]) -> list[pl.Series]:
    """Where some tables write keys in one width with leading zeros, those without any get theirs back."""
    filled = [cells.drop_nulls().unique() for cells in many]
    has_zeros = [bool(keys.str.contains("^0[0-9]+$").any()) for keys in filled]
    if not any(has_zeros):
        return many
    models = pl.concat(keys for keys, is_model in zip(filled, has_zeros, strict=True) if is_model)
    widths = models.filter(models.str.contains("^[0-9]+$")).str.len_bytes().unique()
    if len(widths) != 1:
        return many
    width = widths[0]

    def restored(cells: pl.Series, keys: pl.Series) -> pl.Series:
        # Shorter keys that meet none of the others are those of larger areas.
        is_one_short = (keys.str.len_bytes() >= width - 1).all()
        if not is_one_short and not keys.str.zfill(width).is_in(models.implode()).any():
            return cells
        return cells.str.zfill(width).zip_with(cells.str.contains("^[0-9]+$").fill_null(False), cells)

    return [
        cells if is_model else restored(cells, keys)
        for cells, keys, is_model in zip(many, filled, has_zeros, strict=True)
    ]


def of_one_type(many: Sequence[pl.Series]) -> tuple[list[pl.Series], bool]:
    """The cells, and whether numbers or dates had to become text that is no key."""
    # A column with no values has no type of its own to impose on the others.
    types = {cells.dtype for cells in many if cells.count()} or {many[0].dtype}
    common: pl.DataType = next(iter(types))
    if len(types) > 1 and all(dtype.is_numeric() for dtype in types):
        common = pl.Float64() if any(dtype.is_float() for dtype in types) else pl.Int64()
    elif len(types) > 1:
        common = pl.Datetime("us") if all(dtype in (pl.Date, pl.Datetime) for dtype in types) else pl.String()
    if common != pl.String:
        blank = pl.Series(dtype=common)
        return [cells.cast(common) if cells.count() else blank.clear(len(cells)) for cells in many], False
    texts = _with_zeros([_as_text(cells) for cells in many])
    if len(types) == 1:
        return texts, False
    whole = pl.concat(texts).drop_nulls()
    return texts, not (_are_digits(whole) and whole.str.len_bytes().n_unique() == 1)
