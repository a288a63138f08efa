"""Lists that many hands kept have "nein" and "Nein". Grouped by such a column, one thing gets two rows.

Wrong: GROUP BY answer. Right: GROUP BY lower(trim(answer)).
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp
from sqlglot.optimizer.scope import walk_in_scope

from app.core.columns import Column, ValueType
from app.core.messages import listed
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection, Source

# Among thousands of names, a few always differ by a capital.
_TELLING_SHARE = 0.01
_ROWS_SAMPLED = 2_000


def _alike(cells: pl.Series) -> pl.DataFrame:
    """Each spelling of a value that has several, the commonest first. A single letter may be a code."""
    spellings = cells.drop_nulls().rename("spelling").value_counts(name="rows")
    folded = spellings.with_columns(value=pl.col("spelling").str.to_lowercase().str.strip_chars())
    several = folded.filter(pl.col("value").is_duplicated(), pl.col("value").str.len_chars() > 1)
    return several.sort("rows", "spelling", descending=True)


def _has_several_spellings(source: Source, label: Column) -> bool:
    cells = source.frame[label.name]
    return not _alike(cells.sample(min(len(cells), _ROWS_SAMPLED), seed=0)).is_empty()


def _in_one_spelling(call: Call, label: Column) -> Fix | None:
    def change(select: exp.Expr) -> None:
        for node in list(walk_in_scope(select)):
            if isinstance(node, exp.Column) and node.name.lower() == label.name.lower():
                folded = exp.Lower(this=exp.Trim(this=node.copy()))
                if node.parent is select:
                    node.replace(exp.alias_(folded, node.this.copy()))
                elif isinstance(node.parent, exp.Group | exp.Alias):
                    node.replace(folded)

    # Further out, the query may match the label with others as it was spelled.
    is_outermost = call.hop.select is call.query.lineage.tree
    is_named = any(key.unalias().name.lower() == label.name.lower() for key in call.keys)
    is_simple = is_outermost and is_named and not call.hop.window
    return fixes.with_change(call.query, call.hop.select, change) if is_simple else None


def _split(call: Call, label: Column) -> Iterator[Remark]:
    cells = call.cells(label.name)["0"]
    spellings = _alike(cells)
    rarer = spellings.filter(~pl.col("value").is_first_distinct())
    if (count := int(rarer["rows"].sum())) and count >= _TELLING_SHARE * len(cells):
        example = spellings.filter(value=rarer["value"][0])["spelling"]
        remark = warning("spellings-split", label.name, example=listed(example, 3), count=count)
        yield call.said(remark, _in_one_spelling(call, label))


def check(query: Inspection) -> Iterator[Remark]:
    for call, label in query.grouping_columns:
        if label.type is ValueType.TEXT and call.source.fact(_has_several_spellings, label):
            yield from _split(call, label)
