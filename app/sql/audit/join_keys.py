"""How many partners the keys of one side of a join find on the other, and which find none."""

from dataclasses import dataclass

import polars as pl
from sqlglot import exp

from app.core.columns import Column
from app.sql.audit.hops import Hop, folds_rows, group_keys
from app.sql.audit.join_sides import Side, written_out
from app.sql.audit.lookups import is_unique

EMPTY = "(empty)"
_EXAMPLES = 200
# Within each of these, polars compares and writes values as the engine does.
_PLAIN_TYPES = {
    "VARCHAR": pl.String,
    "DATE": pl.Date,
    **dict.fromkeys(("TINYINT", "SMALLINT", "INTEGER", "BIGINT"), pl.Int64),
}


@dataclass(frozen=True)
class Unmatched:
    """Of the keys that pass their own side's filters."""

    count: int
    lost: int
    examples: list[str]


@dataclass(frozen=True)
class _Keys:
    """Of a side whose key is one value of a plain type."""

    every: pl.Series
    passing: pl.Series
    """Those that pass the side's filters, each once for every level of total rows that has it."""
    rows: pl.Series
    """How many of each pass."""
    levels: pl.Series | None = None


def _level(side: Side) -> str:
    return written_out(side.level or exp.false())


def _keeps_every_key(hop: Hop) -> bool:
    """Whether a subquery hands on each value of a column: in all of its rows, or once."""
    select, group = hop.select, hop.select.args.get("group")
    clauses = {name for name, clause in select.args.items() if clause}
    is_by_key_alone = not group or [type(key.unalias()) for key in group_keys(select)] == [exp.Column]
    # A LIMIT after brackets hangs on them.
    is_cut = isinstance(select.parent, exp.Subquery) and isinstance(select.parent.parent, exp.Subquery | exp.CTE)
    return clauses <= {"expressions", "from_", "group", "order"} and is_by_key_alone and not is_cut


def _keys_of_a_column(side: Side) -> _Keys | None:
    """Without the engine, where the key is all of a table's column."""
    lineage, (key,) = side.query.lineage, side.keys
    if len(side.sources) > 1 or side.filters or side.level or not isinstance(key, exp.Column):
        return None
    named = side.column(key.name)
    origins = lineage.origins(named)
    if len(origins) != 1 or not origins[0].column or not isinstance(lineage.definition(named), exp.Column):
        return None
    _, *inner = origins[0].hops
    cells = side.query.sources[origins[0].table].frame[origins[0].column.name]
    is_altered = lineage.find_all(exp.TableSample, exp.Explode, exp.SetOperation)
    if is_altered or cells.dtype not in _PLAIN_TYPES.values() or not all(map(_keeps_every_key, inner)):
        return None
    cells = cells.unique() if any(folds_rows(hop.select) for hop in inner) else cells
    keys, rows = cells.alias("key").value_counts().get_columns()
    return _Keys(keys, keys, rows)


def _tally(side: Side) -> str:
    """How many rows of each key and level pass the filters."""
    rest = f"{_level(side)} AS level, count(*) FILTER ({side.passing}) AS n FROM {side.clause} GROUP BY ALL"
    if isinstance(side.keys[0], exp.Column):
        return f"SELECT {written_out(side.keys[0])} AS key, {rest}"
    # Computed once for each value of its columns, since bezirk_id() is slow on every row.
    key = exp.paren(side.keys[0])
    columns = list(key.find_all(exp.Column))
    listed = "".join(f"{written_out(column)} AS c{at}, " for at, column in enumerate(columns))
    for at, column in enumerate(columns):
        column.replace(exp.column(f"c{at}"))
    return f"SELECT {written_out(key)} AS key, level, sum(n)::BIGINT FROM (SELECT {listed}{rest}) GROUP BY ALL"


def _keys_by_the_engine(side: Side) -> _Keys | None:
    found = side.query.session.sql(side.statement(_tally(side)))
    if not (plain_type := _PLAIN_TYPES.get(str(found.types[0]))):
        return None
    keys, levels, rows = pl.DataFrame(found).get_columns()
    keys, passes = keys.cast(plain_type), rows > 0
    return _Keys(keys, keys.filter(passes), rows.filter(passes), levels.filter(passes) if side.level else None)


def _plain_keys(side: Side) -> _Keys | None:
    def find() -> _Keys | None:
        if len(side.keys) > 1 or side.keys[0].find(exp.Query) or side.query.lineage.find_all(exp.Collate):
            return None
        return _keys_of_a_column(side) or _keys_by_the_engine(side)

    return side.query.once((_plain_keys, side), find)


def unique_key(side: Side) -> Column | None:
    """The column of its table by which it is joined, if no two rows agree in that."""
    is_by_a_column = len(side.keys) == 1 and isinstance(side.keys[0], exp.Column)
    found = side.query.plain_origin(side.column(side.keys[0].name)) if is_by_a_column else None
    return found[1] if found and found[0].fact(is_unique, found[1]) else None


def passing_keys(side: Side) -> pl.Series | None:
    """Those that pass its filters. None unless they are plain."""
    keys = _plain_keys(side)
    return keys.passing if keys else None


def has_each_key_once(side: Side) -> bool:
    if plain := _plain_keys(side):
        return plain.passing.n_unique() == plain.rows.sum()
    keys = ", ".join(map(written_out, side.keys))
    repeated = f"SELECT 1 FROM {side.clause} WHERE {side.passing} GROUP BY {keys} HAVING count(*) > 1 LIMIT 1"
    return not side.query.session.sql(side.statement(repeated)).fetchall()


def _unmatched_of_plain_keys(own: _Keys, other: _Keys) -> Unmatched:
    keys, levels = own.passing, own.levels
    is_lost = pl.select(~pl.lit(keys).is_in(pl.lit(other.every).implode()).fill_null(False)).to_series()
    if levels is not None and not is_lost.all():
        is_meant = levels.is_in(levels.filter(~is_lost).implode(), nulls_equal=True)
        keys, is_lost = keys.filter(is_meant), is_lost.filter(is_meant)
    if levels is not None:
        is_first = keys.is_first_distinct()
        keys, is_lost = keys.filter(is_first), is_lost.filter(is_first)
    if not is_lost.any():
        return Unmatched(len(keys), 0, [])
    lost = pl.select(pl.lit(keys.filter(is_lost)).cast(pl.String).fill_null(EMPTY).sort()).to_series()
    return Unmatched(len(keys), len(lost), lost.head(_EXAMPLES).to_list())


def _unmatched_by_the_engine(own: Side, other: Side) -> Unmatched:
    def keys(side: Side, passing: str) -> str:
        columns = ", ".join(f"{written_out(key)} AS k{at}" for at, key in enumerate(side.keys))
        return f"(SELECT DISTINCT {columns}, {_level(side)} AS level FROM {side.clause} WHERE {passing})"

    places = range(len(own.keys))
    same = " AND ".join(f"own.k{at} = other.k{at}" for at in places)
    text = "concat_ws(' / ', " + ", ".join(f"coalesce(own.k{at}::VARCHAR, '{EMPTY}')" for at in places) + ")"
    has_partner = f"EXISTS (FROM {keys(other, 'true')} other WHERE {same})"
    marked = f"SELECT {text} AS key, level, {has_partner} AS found FROM {keys(own, own.passing)} own"
    is_meant = "bool_or(found) OVER (PARTITION BY level) OR NOT bool_or(found) OVER ()"
    meant = f"SELECT DISTINCT key, found FROM ({marked}) QUALIFY {is_meant}"
    figures = f"SELECT count(*), count(*) FILTER (NOT found), min(key, {_EXAMPLES}) FILTER (NOT found) FROM ({meant})"
    ((count, lost, examples),) = own.query.session.sql(own.statement(figures)).fetchall()
    return Unmatched(count, lost, examples or [])


def unmatched(own: Side, other: Side) -> Unmatched:
    """A join that meets only the rows of one level, total or plain, picks that: the keys of the others do not count."""

    def compare() -> Unmatched:
        keys, partners = _plain_keys(own), _plain_keys(other)
        if not keys or not partners or keys.every.dtype != partners.every.dtype:
            return _unmatched_by_the_engine(own, other)
        return _unmatched_of_plain_keys(keys, partners)

    return own.query.once((unmatched, own), compare)


def partner_counts(own: Side, other: Side) -> pl.DataFrame | None:
    """How many `times` each `key` that passes its filters finds a partner. None unless the keys are plain."""
    if not own.keys or own.has_joint_tests or not (keys := _plain_keys(own)) or not (partners := _plain_keys(other)):
        return None
    if keys.every.dtype != partners.every.dtype:
        return None
    counts = pl.DataFrame({"key": partners.passing, "times": partners.rows})
    return counts.join(keys.passing.to_frame("key"), "key", "semi")
