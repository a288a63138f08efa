"""A row whose key finds no partner drops out of a join without a trace.

Wrong: joining keys of two LOR editions, or "1" with "01". Right: keys of one kind, spelled alike.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import polars as pl
from sqlglot import exp

from app.berlin.lor import lor_edition
from app.core.messages import listed, say, sentences
from app.core.remarks import Remark, Weight, warning
from app.core.table import IS_TOTAL
from app.sql.audit.hops import aggregates_of
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.probes import standalone
from app.sql.audit.total_rows import has_totals
from app.sql.statement import conjuncts

_EXAMPLES = 200
_EMPTY = "(empty)"


@dataclass(eq=False)
class _Side:
    label: str
    source: str
    """A FROM clause."""
    is_lookup: bool
    kind: str
    """An expression that tells total rows from plain ones."""
    frame: pl.DataFrame
    columns: dict[tuple[str, str], str]
    """Of one plain table, by each way to name them: with its alias and without."""
    keys: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)

    @cached_property
    def plain_keys(self) -> pl.Series | None:
        """The distinct values of its key, if that is one plain column of text."""
        key = exp.maybe_parse(self.keys[0], dialect="duckdb") if len(self.keys) == 1 and self.columns else None
        name = self.columns.get((key.table.lower(), key.name.lower())) if isinstance(key, exp.Column) else None
        return self.frame[name].unique() if name and self.frame[name].dtype == pl.String else None


@dataclass(frozen=True)
class _Unmatched:
    """Of the keys that pass their own side's filters."""

    count: int
    lost: int
    examples: list[str]


def _sql(node: exp.Expr) -> str:
    return node.sql(dialect="duckdb")


def _label(source: exp.Expr) -> str:
    inner = source.find(exp.Table)
    return source.alias_or_name or (inner.name if inner else "the subquery")


def _columns(named: exp.Expr, table: Source) -> dict[tuple[str, str], str]:
    aliases = () if named.alias_column_names else ("", named.alias_or_name.lower())
    return {(alias, name.lower()): name for alias in aliases for name in table.frame.columns}


class _JoinCheck:
    def __init__(self, query: Inspection, select: exp.Select, position: int) -> None:
        self._session = query.session
        self._select = select
        self._with = standalone(select, "")
        *earlier, self._join = select.args["joins"][: position + 1]
        first = select.args["from_"].this

        def side(sources: list[exp.Expr], clause: str) -> _Side:
            table = query.sources.get(sources[0].name.lower()) if isinstance(sources[0], exp.Table) else None
            has_marks = table and has_totals(table)
            kind = _sql(exp.column(IS_TOTAL, sources[0].alias_or_name)) if has_marks else "false"
            columns = _columns(sources[0], table) if table and len(sources) == 1 and not self._with else {}
            # The built-in tables list every area, whether the data mentions it or not.
            is_lookup, frame = (table.is_built_in, table.frame) if table else (False, pl.DataFrame())
            return _Side(" + ".join(map(_label, sources)), clause, is_lookup, kind, frame, columns)

        self._left = side([first, *(join.this for join in earlier)], " ".join(map(_sql, [first, *earlier])))
        self._right = side([self._join.this], _sql(self._join.this))

    def warnings(self) -> Iterator[Remark]:
        self._find_keys()
        if not self._left.keys:
            return
        unmatched, is_first = cache(self._unmatched), True
        for own, other, kept_by in ((self._left, self._right, "LEFT"), (self._right, self._left, "RIGHT")):
            # An area that the data does not mention is no loss.
            if (own.is_lookup and not other.is_lookup) or self._is_a_selection(other) or not unmatched(own).lost:
                continue
            keys = unmatched(own)
            left, right = (lor_edition(unmatched(side).examples) for side in (self._left, self._right))
            differ, cause = bool(left and right and left != right), sentences()
            if differ and is_first:
                cause = sentences(
                    say("editions-differ", left=self._left.label, right=self._right.label, edition=str(left))
                )
            is_kept = self._join.side in (kept_by, "FULL")
            is_expected = is_kept and keys.lost < keys.count and self._minds_nulls() and not differ
            remark = warning(
                "keys-without-partner",
                lost=keys.lost,
                count=keys.count,
                own=own.label,
                keys=", ".join(own.keys),
                other=other.label,
                examples=listed(keys.examples[:4]),
                fate="kept" if is_kept else "dropped",
                cause=cause,
            )
            # A row without a key is lost to no mistake of the query.
            has_no_key = all(_EMPTY in example for example in keys.examples)
            is_harmless = is_expected or has_no_key or self._is_shifted()
            is_harmless = is_harmless or (not unmatched(other).lost and self._is_only_looked_up(own, other))
            yield replace(remark, weight=Weight.NOTE) if is_harmless else remark
            is_first = False

    def _minds_nulls(self) -> bool:
        """Who asks for nulls, fills them or counts the partners expects rows that have none."""
        counts = (count for count in self._select.find_all(exp.Count) if count.find(exp.Column))
        return self._select.find(exp.Coalesce, exp.Is) is not None or any(counts)

    def _is_only_looked_up(self, own: _Side, other: _Side) -> bool:
        """A list of which the query adds up nothing may well have rows that nobody refers to."""
        totals = (node for node in aggregates_of(self._select) if isinstance(node, exp.Sum | exp.Avg | exp.Count))
        columns = [column for node in totals for column in node.find_all(exp.Column)]
        is_listed = own is self._left and self._join.side == "LEFT"
        if is_listed or any(self._binds(column, own) for column in columns) or not self._has_each_key_once(own):
            return False
        return bool(columns) or not self._has_each_key_once(other)

    def _has_each_key_once(self, side: _Side) -> bool:
        if (distinct := side.plain_keys) is not None and not side.filters:
            return len(distinct) == side.frame.height
        passing = " AND ".join(f"({condition})" for condition in side.filters) or "true"
        repeated = f"SELECT 1 FROM {side.source} WHERE {passing} GROUP BY {', '.join(side.keys)} HAVING count(*) > 1"
        return not self._session.sql(f"{self._with}{repeated} LIMIT 1").fetchall()

    def _is_shifted(self) -> bool:
        """Who sets each year beside the one before expects the first and the last to stand alone."""
        first, joined, on = self._select.args["from_"].this, self._join.this, self._join.args.get("on")
        is_with_itself = isinstance(joined, exp.Table) and joined.name == first.name
        return bool(is_with_itself and on and on.find(exp.Add, exp.Sub))

    def _is_a_selection(self, side: _Side) -> bool:
        """Who joins the top five is not surprised to lose the rest."""
        joined = self._join.this if side is self._right else self._select.args["from_"].this
        tables = {common.alias.lower(): common for common in self._select.root().find_all(exp.CTE)}
        return (tables.get(joined.name.lower()) or joined).find(exp.Limit, exp.Having, exp.Qualify) is not None

    def _binds(self, expression: exp.Expr, side: _Side) -> bool:
        import duckdb

        # Asking the engine takes two milliseconds a time.
        parts = [expression.left, expression.right] if isinstance(expression, exp.EQ) else [expression]
        if side.columns and all(isinstance(part, exp.Column) and not part.args.get("db") for part in parts):
            return all((part.text("table").lower(), part.name.lower()) in side.columns for part in parts)
        with suppress(duckdb.Error):
            self._session.sql(f"{self._with}SELECT {_sql(expression)} FROM {side.source}")
            return True
        return False

    def _find_keys(self) -> None:
        left, right = self._left, self._right
        names = [_sql(name) for name in self._join.args.get("using") or ()]
        if self._join.method == "NATURAL":
            a, b = (self._session.sql(f"{self._with}SELECT * FROM {side.source}").columns for side in (left, right))
            names = [_sql(exp.to_identifier(name, quoted=True)) for name in a if name.lower() in map(str.lower, b)]
        left.keys, right.keys = list(names), list(names)
        for condition in conjuncts(self._join.args.get("on")) + conjuncts(self._select.args.get("where")):
            if owners := [side for side in (left, right) if self._binds(condition, side)]:
                for side in owners:
                    side.filters.append(_sql(condition))
                continue
            pairs = (
                [(condition.left, condition.right), (condition.right, condition.left)]
                if isinstance(condition, exp.EQ)
                else []
            )
            if pair := next(((a, b) for a, b in pairs if self._binds(a, left) and self._binds(b, right)), None):
                left.keys.append(_sql(pair[0]))
                right.keys.append(_sql(pair[1]))

    def _unmatched(self, own: _Side) -> _Unmatched:
        other = self._right if own is self._left else self._left
        distinct, partners = own.plain_keys, other.plain_keys
        # The plainest join is also the commonest, and needs no query of the engine.
        if distinct is not None and partners is not None and not own.filters and own.kind == "false":
            is_found = pl.first().is_in(pl.lit(partners).implode()).fill_null(False)
            lost = distinct.to_frame().select(pl.first().filter(~is_found).fill_null(_EMPTY).sort()).to_series()
            return _Unmatched(len(distinct), len(lost), lost.head(_EXAMPLES).to_list())

        def keys(side: _Side, filters: list[str]) -> str:
            columns = ", ".join(f"{key} AS k{at}" for at, key in enumerate(side.keys))
            passing = " AND ".join(f"({condition})" for condition in filters) or "true"
            return f"(SELECT DISTINCT {columns}, {side.kind} AS kind FROM {side.source} WHERE {passing})"

        places = range(len(own.keys))
        same = " AND ".join(f"own.k{at} = other.k{at}" for at in places)
        text = "concat_ws(' / ', " + ", ".join(f"coalesce(own.k{at}::VARCHAR, '{_EMPTY}')" for at in places) + ")"
        has_partner = f"EXISTS (FROM {keys(other, [])} other WHERE {same})"
        marked = f"SELECT {text} AS key, kind, {has_partner} AS found FROM {keys(own, own.filters)} own"
        # A join that meets only total rows, or only plain ones, picks that level.
        meant = f"FROM ({marked}) QUALIFY bool_or(found) OVER (PARTITION BY kind) OR NOT bool_or(found) OVER ()"
        ((count, missing, examples),) = self._session.sql(
            f"{self._with}SELECT count(*), count(*) FILTER (NOT found), min(key, {_EXAMPLES}) FILTER (NOT found) "
            f"FROM ({meant})"
        ).fetchall()
        return _Unmatched(count, missing, examples or [])


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.written.find_all(exp.Select):
        for position, join in enumerate(select.args.get("joins") or ()):
            # The first two ask which rows have a partner, and the last has no keys.
            is_by_keys = join.kind not in ("ANTI", "SEMI") and join.method != "ASOF"
            if is_by_keys and isinstance(join.this, exp.Table | exp.Subquery):
                yield from _JoinCheck(query, select, position).warnings()
