"""From a grid of cells to a finished table: layout, types, totals, places."""

from functools import partial

import polars as pl

from app.berlin.keys import joined_lor_key
from app.core.messages import say
from app.core.remarks import detail
from app.readers.choice import choose
from app.readers.layout.blocks import Block, cut_table
from app.readers.layout.totals import state_sums, total_rows
from app.readers.parsed import Observations, Parsed, Part, ReadOptions, with_own_columns
from app.readers.types.coordinates import with_point_geometry
from app.readers.types.numbers import Mark
from app.readers.types.values import typed

_MOST_BLOCKS = 30


def finish(
    cells: pl.DataFrame, assumed_mark: Mark, options: ReadOptions, seen: Observations, others_settle_mark: bool = True
) -> Parsed:
    """Type named cells, and add the columns that follow from them."""
    frame = typed(cells, assumed_mark, options, seen, others_settle_mark)
    is_own_export = frame.schema.get("is_total") == pl.Boolean
    if not is_own_export and (totals := total_rows(cells, frame, seen)) is not None:
        frame = with_own_columns(frame, totals.to_frame(), seen)
        state_sums(frame, seen)
    if (key := joined_lor_key(frame)) is not None:
        frame = with_own_columns(frame, key.to_frame(), seen)
        seen.add(detail("lor-key-joined", key.name))
    return Parsed(with_point_geometry(frame, seen), seen)


def read_grid(
    grid: pl.DataFrame, table: str | None, assumed_mark: Mark, options: ReadOptions, others_settle_mark: bool = True
) -> Parsed:
    """Read a `numbered` grid. Where it holds tables one below the other, `table` names the block."""
    blocks = [cut_table(grid)]
    while blocks[-1].rest is not None and len(blocks) < _MOST_BLOCKS:
        blocks.append(cut_table(blocks[-1].rest))

    def read(block: Block, _inner: str | None) -> Parsed:
        return finish(block.cells, assumed_mark, options, block.seen, others_settle_mark)

    parts = [
        Part(
            f"block {number}" if len(blocks) > 1 else "",
            say("size-of-grid", rows=block.cells.height, width=block.cells.width),
            block.cells.height * block.cells.width,
            partial(read, block),
        )
        for number, block in enumerate(blocks, 1)
    ]
    return choose(parts, table)
