"""Names a table's columns, and leaves out those that only served its layout."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from app.core.remarks import note, warning
from app.readers.layout.names import column_names, column_units, names_without_merges, tidy_label
from app.readers.layout.region import Row
from app.readers.parsed import Observations, distinct_names


def _moved_over_values(names: list[str], is_empty: Sequence[bool]) -> list[str]:
    """A merged header cell can start one column left of its values."""
    names = list(names)
    for at in range(len(names) - 1):
        if is_empty[at] and names[at] and names[at + 1] in ("", names[at]) and not is_empty[at + 1]:
            names[at], names[at + 1] = "", names[at]
    return names


def _final(names: list[str], is_empty: Sequence[bool]) -> dict[int, str]:
    kept = [at for at, name in enumerate(names) if name or not is_empty[at]]
    return dict(zip(kept, distinct_names(names[at] for at in kept), strict=True))


def _remark_on_unclear(names: list[str], final: dict[int, str], figures: Sequence[int], seen: Observations) -> None:
    counts = Counter(" ".join(names[at].lower().split()) for at in figures)
    if alike := [final[at] for at in figures if names[at] and counts[" ".join(names[at].lower().split())] > 1]:
        seen.add(warning("columns-named-alike", *alike))
    if unnamed := [final[at] for at in figures if not names[at]]:
        are_many = 2 * len(unnamed) >= len(figures)
        seen.add(warning("columns-unnamed", *unnamed) if are_many else note("columns-unnamed", *unnamed))


def name_columns(
    header: Sequence[Row], cells: pl.DataFrame, label_count: int, value_columns: Sequence[int], seen: Observations
) -> dict[int, str]:
    """The name of each column that has one or has cells."""
    is_empty = [column.null_count() == len(column) > 0 for column in cells]
    if not header:
        return _final([""] * cells.width, is_empty)
    names = _moved_over_values(column_names(header, range(label_count)), is_empty)
    has_own_label = [any(row.cells[at] for row in header) for at in range(cells.width)]
    names = ["" if is_empty[at] and not has_own_label[at] else name for at, name in enumerate(names)]
    final = _final(names, is_empty)

    def is_first_again(at: int) -> bool:
        return names[at] == names[0] and cells[:, at].equals(cells[:, 0])

    # A table that is printed across pages has its line numbers on each.
    figures = [at for at in value_columns if at >= label_count and not is_empty[at] and not is_first_again(at)]
    _remark_on_unclear(names, final, figures, seen)
    for at, unit in enumerate(column_units(header)):
        if at in final and unit:
            seen.state(final[at], unit=unit)
        if at in final and (label := tidy_label(names[at])) != " ".join(names[at].split()):
            seen.state(final[at], label=label)
    if len(header) > 1 or header[0].reach:
        for former in names_without_merges(header):
            for at, name in _final(_moved_over_values(former, is_empty), is_empty).items():
                if at in final:
                    seen.add_former_name(final[at], name)
    return final
