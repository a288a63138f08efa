"""Checks each join for keys that find no partner, by running small queries of its own."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlglot import exp

from app.berlin.lor import lor_edition
from app.core.messages import listed, say, sentences
from app.core.remarks import Remark, warning

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_JOINS = 8
_EXAMPLES = 200


@dataclass
class _Side:
    label: str
    source: str
    """A FROM clause."""
    is_lookup: bool
    keys: list[str]
    filters: list[str]


def _sql(node: exp.Expr) -> str:
    return node.sql(dialect="duckdb")


def _conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.unnest()
    return (
        [*_conjuncts(condition.left), *_conjuncts(condition.right)] if isinstance(condition, exp.And) else [condition]
    )


def _common_tables(select: exp.Expr) -> str:
    """The WITH clause that holds everything this SELECT can see."""
    clauses: list[exp.With] = []
    node: exp.Expr | None = select
    while node:
        if isinstance(clause := node.args.get("with_"), exp.With):
            clauses.insert(0, clause)
        node = node.parent
    tables = [_sql(table) for clause in clauses for table in clause.expressions]
    return (
        f"WITH {'RECURSIVE ' if any(clause.recursive for clause in clauses) else ''}{', '.join(tables)} "
        if tables
        else ""
    )


def _label(source: exp.Expr) -> str:
    inner = source.find(exp.Table)
    return source.alias_or_name or (inner.name if inner else "the subquery")


class _JoinCheck:
    def __init__(
        self, connection: "DuckDBPyConnection", select: exp.Select, position: int, lookups: Collection[str]
    ) -> None:
        self._connection = connection
        self._select = select
        self._with = _common_tables(select)
        *earlier, self._join = select.args["joins"][: position + 1]
        first = select.args["from_"].this

        def side(sources: list[exp.Expr], clause: str) -> _Side:
            is_lookup = isinstance(sources[0], exp.Table) and sources[0].name.lower() in lookups
            return _Side(" + ".join(map(_label, sources)), clause, is_lookup, [], [])

        self._left = side([first, *(join.this for join in earlier)], " ".join(map(_sql, [first, *earlier])))
        self._right = side([self._join.this], _sql(self._join.this))
        self._only_keys = True

    def warnings(self) -> Iterator[Remark]:
        self._find_keys()
        if not self._left.keys:
            return
        (left_count, left_lost, left_keys, left_repeats), (right_count, right_lost, right_keys, right_repeats) = (
            self._unmatched(self._left, self._right),
            self._unmatched(self._right, self._left),
        )
        editions = [lor_edition(keys) for keys in (left_keys, right_keys)]
        cause = sentences()
        if all(editions) and editions[0] != editions[1]:
            cause = sentences(
                say("editions-differ", left=self._left.label, right=self._right.label, edition=str(editions[0]))
            )
        for own, other, count, lost, examples, kept_by in (
            (self._left, self._right, left_count, left_lost, left_keys, "LEFT"),
            (self._right, self._left, right_count, right_lost, right_keys, "RIGHT"),
        ):
            # An area that the data does not mention is no loss, unless nothing matches at all.
            if lost and not (own.is_lookup and not other.is_lookup):
                fate = "kept" if self._join.side in (kept_by, "FULL") else "dropped"
                yield warning(
                    "keys-without-partner",
                    lost=lost,
                    count=count,
                    own=own.label,
                    keys=", ".join(own.keys),
                    other=other.label,
                    examples=listed(examples[:4]),
                    fate=fate,
                    cause=cause,
                )
                cause = sentences()
        if left_repeats and right_repeats and self._only_keys and self._select.find(exp.Sum, exp.Count, exp.Avg):
            yield warning("rows-multiply", left=self._left.label, right=self._right.label)

    def _binds(self, expression: exp.Expr, side: _Side) -> bool:
        import duckdb

        with suppress(duckdb.Error):
            self._connection.sql(f"{self._with}SELECT {_sql(expression)} FROM {side.source}")
            return True
        return False

    def _find_keys(self) -> None:
        left, right = self._left, self._right
        names = [_sql(name) for name in self._join.args.get("using") or ()]
        if self._join.method == "NATURAL":
            a, b = (self._connection.sql(f"{self._with}SELECT * FROM {side.source}").columns for side in (left, right))
            names = [_sql(exp.to_identifier(name, quoted=True)) for name in a if name.lower() in map(str.lower, b)]
        left.keys, right.keys = list(names), list(names)
        where = self._select.args.get("where")
        for condition in _conjuncts(self._join.args.get("on")) + _conjuncts(where.this if where else None):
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
            else:
                self._only_keys = False

    def _unmatched(self, own: _Side, other: _Side) -> tuple[int, int, list[str], bool]:
        """Of the keys that pass their own side's filters: how many, how many have no partner, which, and whether any
        repeats."""

        def keys(side: _Side, filters: list[str]) -> str:
            columns = ", ".join(f"{key} AS k{at}" for at, key in enumerate(side.keys))
            passing = " AND ".join(f"({condition})" for condition in filters) or "true"
            return f"(SELECT {columns}, count(*) AS copies FROM {side.source} WHERE {passing} GROUP BY ALL)"

        places = range(len(own.keys))
        same = " AND ".join(f"own.k{at} = other.k{at}" for at in places)
        text = "concat_ws(' / ', " + ", ".join(f"coalesce(own.k{at}::VARCHAR, '(empty)')" for at in places) + ")"
        lost = "FILTER (other.copies IS NULL)"
        ((count, missing, examples, repeats),) = self._connection.sql(
            f"{self._with}SELECT count(*), count(*) {lost}, min({text}, {_EXAMPLES}) {lost}, "
            f"bool_or(own.copies > 1 AND other.copies IS NOT NULL) "
            f"FROM {keys(own, own.filters)} own LEFT JOIN {keys(other, [])} other ON {same}"
        ).fetchall()
        return count, missing, examples or [], bool(repeats)


def join_warnings(connection: "DuckDBPyConnection", tree: exp.Expr, lookups: Collection[str]) -> list[Remark]:
    """`lookups` are the built-in tables, which list every area whether the data mentions it or not."""
    import duckdb

    joins = [
        (select, position)
        for select in tree.find_all(exp.Select)
        for position, join in enumerate(select.args.get("joins") or ())
        # These ask for the missing partners, or have no keys.
        if join.kind not in ("ANTI", "SEMI")
        and join.method != "ASOF"
        and isinstance(join.this, exp.Table | exp.Subquery)
    ]
    unchecked = warning("join-not-checked")
    warnings = [unchecked] if len(joins) > _MOST_JOINS else []
    for select, position in joins[:_MOST_JOINS]:
        try:
            warnings += _JoinCheck(connection, select, position, lookups).warnings()
        except duckdb.Error:
            warnings.append(unchecked)
    return list(dict.fromkeys(warnings))
