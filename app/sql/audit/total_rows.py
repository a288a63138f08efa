"""Whether some rows of a table count anything twice, since one of them adds up others."""

import polars as pl
from sqlglot import exp

from app.core.columns import Column, ValueType
from app.core.table import IS_TOTAL, ROW_LEVEL, ROW_PARENT
from app.sql.audit.inspection import Source
from app.sql.audit.lineage import Origin
from app.sql.statement import conjuncts


def has_totals(source: Source) -> bool:
    marks = source.info.column(IS_TOTAL)
    return bool(marks and marks.type is ValueType.BOOLEAN and source.frame[marks.name].any())


def drops_totals(origin: Origin) -> bool:
    """Whether the table is read with `WHERE NOT is_total`. Most queries are, and need no trial."""
    reader = origin.hops[-1]
    negated = (test.this for test in conjuncts(reader.select.args.get("where")) if isinstance(test, exp.Not))
    return any(isinstance(one, exp.Column) and (one.table, one.name) == (reader.source, IS_TOTAL) for one in negated)


def with_levels(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    """`rows`, with whether each is a `total`, and a `level` that all plain rows share."""
    frame = source.frame
    is_total = frame[IS_TOTAL].fill_null(False).gather(rows["row"])
    depth = frame[ROW_LEVEL].gather(rows["row"]) if frame.schema.get(ROW_LEVEL, pl.String()).is_integer() else pl.lit(0)
    return rows.with_columns(total=is_total, level=pl.when(is_total).then(depth).otherwise(-1))


def are_siblings(source: Source, rows: pl.Series) -> bool:
    """Whether a few plain rows stand on the level of the totals, as "not assignable" does beside the districts."""
    frame = source.frame
    are_mostly_totals = 2 * frame[IS_TOTAL].gather(rows).sum() > len(rows)
    return are_mostly_totals and ROW_LEVEL in frame and frame[ROW_LEVEL].gather(rows).n_unique() == 1


def labels_of(source: Source, rows: pl.Series) -> list[str]:
    """How a person would name these rows: by a text that marks them as totals, and a name rather than a key."""
    frame = source.frame
    texts = [column for column in source.info.columns if column.type is ValueType.TEXT and not column.is_helper]
    is_plain = ~frame[IS_TOTAL].fill_null(False)

    def order(column: Column) -> tuple[object, ...]:
        cells = frame[column.name]
        also_names_plain_rows = cells.gather(rows).drop_nulls().is_in(cells.filter(is_plain).unique().implode()).all()
        return column.is_stacking, also_names_plain_rows, column.area is not None, -cells.n_unique()

    texts.sort(key=order)
    found = (
        frame.select(pl.coalesce(column.name for column in texts)).to_series().gather(rows) if texts else pl.Series([])
    )
    return list(found.drop_nulls().unique(maintain_order=True))


def _labels_as_parents(source: Source, _parents: Column) -> dict[int, str]:
    """For each total row that other rows name as their parent, that name."""
    frame, found = source.frame.with_row_index("#row").filter(IS_TOTAL), dict[int, str]()
    names = source.frame[ROW_PARENT].drop_nulls().unique().implode()
    for column in (
        c for c in source.info.columns if c.type is ValueType.TEXT and not c.is_helper and c.name != ROW_PARENT
    ):
        cells = frame.select("#row", label=pl.col(column.name).str.replace_all(r"\s+", " "))
        found |= dict(cells.filter(pl.col("label").is_in(names)).rows())
    return found


def are_apart(source: Source, rows: pl.Series) -> bool:
    """Whether `row_parent` shows that none of these rows is within another, as "Raub" beside "Diebstahl zusammen"."""
    if not (parents := source.info.column(ROW_PARENT)) or parents.type is not ValueType.TEXT:
        return False
    label_of, parent_of = source.fact(_labels_as_parents, parents), source.frame[ROW_PARENT]
    totals = [label_of.get(row) for row in rows.filter(source.frame[IS_TOTAL].fill_null(False).gather(rows))]
    if None in totals or len(set(totals)) < len(totals):
        return False
    above = set(parent_of.gather(rows).drop_nulls())
    while higher := {parent_of[row] for row, label in label_of.items() if label in above} - above - {None}:
        above |= higher
    return above.isdisjoint(totals)
