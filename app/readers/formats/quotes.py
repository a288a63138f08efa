"""Two stray quotation marks in a CSV file make one cell of all the rows between them."""

import polars as pl

from app.core.remarks import Remark, note, warning
from app.readers.types.values import is_value

_SAMPLE = 50
# So many cells with line breaks and delimiters are the file's habit.
_MOST_ACCIDENTS = 200


def _value_columns(texts: pl.DataFrame) -> list[int]:
    samples = ([cell.strip() for cell in column.slice(1, _SAMPLE) if cell] for column in texts)
    return [at for at, cells in enumerate(samples) if cells and sum(map(is_value, cells)) >= 0.8 * len(cells)]


def with_swallowed_rows(
    texts: pl.DataFrame, widths: pl.Series, delimiter: str, is_well_formed: bool
) -> tuple[pl.DataFrame, pl.Series, list[Remark]]:
    """Splits a row again whose lines each have the table's width, and its numbers in their places."""
    spans_rows = pl.all().str.contains("[\r\n]") & pl.all().str.contains(delimiter, literal=True)
    suspects = texts.select(pl.any_horizontal(spans_rows).arg_true()).to_series().to_list()
    if not suspects:
        return texts, widths, []
    width = widths.filter(widths > 0).mode().sort()[-1]
    value_columns = [at for at in _value_columns(texts) if at < width]
    restored: dict[int, list[list[str]]] = {}
    doubtful = [] if is_well_formed else list(suspects)
    for at in suspects[:_MOST_ACCIDENTS]:
        whole = delimiter.join(cell or "" for cell in texts.row(at)[: widths[at]])
        lines = [line.split(delimiter) for line in whole.splitlines() if line]
        full = [line for line in lines if len(line) == width]
        fitting = [line for line in full if all(is_value(line[n].strip() or "0") for n in value_columns)]
        if value_columns and len(fitting) == len(lines) > 1:
            restored[at] = lines
        elif width > 2 and (len(full) == len(lines) > 1 or (value_columns and len(fitting) > 1)):
            doubtful.append(at)
    remarks = [warning("stray-quotes", row=min(left) + 1)] if (left := set(doubtful) - set(restored)) else []
    if restored:
        remarks.append(note("stray-quotes-ignored", row=min(restored) + 1))
    for at, lines in reversed(restored.items()):
        rows = pl.DataFrame(lines, dict.fromkeys(texts.columns[:width], pl.String), orient="row")
        texts = pl.concat([texts[:at], rows, texts[at + 1 :]], how="diagonal")
        widths = pl.concat([widths[:at], pl.Series([width] * len(lines)), widths[at + 1 :]])
    return texts, widths, remarks
