"""From a grid of cells to a finished table: layout, types, totals, places."""

from functools import partial

import polars as pl

from app.berlin.keys import joined_lor_key
from app.core.messages import say
from app.core.remarks import detail, note
from app.core.table import IS_TOTAL
from app.readers.choice import choose
from app.readers.grid import Grid
from app.readers.hierarchy.stray_sums import columns_with_stray_sums
from app.readers.hierarchy.totals import with_totals
from app.readers.layout.blocks import Block, Outline, cut_tables
from app.readers.parsed import Observations, Parsed, Part, ReadOptions, with_own_columns
from app.readers.types.coordinates import with_point_geometry
from app.readers.types.numbers import Notation
from app.readers.types.values import typed


def finish(
    cells: pl.DataFrame, notation: Notation, options: ReadOptions, seen: Observations, outline: Outline | None = None
) -> Parsed:
    """Type named cells, and add the columns that follow from them."""
    outline = outline or Outline()
    frame = typed(cells.drop(outline.sections), notation, options, seen, outline.labels[:1])
    frame = frame.with_columns(cells[name] for name in outline.sections)
    if stray := columns_with_stray_sums(frame):
        seen.add(note("stray-sums", *stray))
        cells, frame = cells.head(-1), frame.head(-1)
    is_own_export = frame.schema.get(IS_TOTAL) == pl.Boolean
    if not is_own_export:
        frame = with_totals(cells, frame, outline, seen)
    if (key := joined_lor_key(frame)) is not None:
        frame = with_own_columns(frame, key.to_frame(), seen)
        seen.add(detail("lor-key-joined", key.name))
    return Parsed(with_point_geometry(frame, seen), seen)


def read_grid(grid: Grid, table: str | None, notation: Notation, options: ReadOptions) -> Parsed:
    """Where a grid holds several tables, `table` names the block."""
    blocks = cut_tables(grid)

    def read(block: Block, _inner: str | None) -> Parsed:
        return finish(block.cells, notation, options, block.seen, block.outline)

    parts = [
        Part(
            f"block {number}" if len(blocks) > 1 else "",
            say("size-of-grid", rows=block.cells.height, width=block.cells.width),
            block.cells.height * block.cells.width,
            partial(read, block),
            " · ".join(block.seen.captions),
        )
        for number, block in enumerate(blocks, 1)
    ]
    return choose(parts, table)
