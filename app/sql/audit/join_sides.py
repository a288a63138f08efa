"""The two sides of one join: the keys by which they meet, and the filters that each has to itself."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from sqlglot import exp

from app.core.table import IS_TOTAL, ROW_LEVEL
from app.sql.audit.hops import joined_sources
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.lineage import NODE_ID, as_duckdb_folds
from app.sql.audit.probes import standalone
from app.sql.audit.total_rows import has_totals
from app.sql.statement import conjuncts


def written_out(node: exp.Expr) -> str:
    return node.sql(dialect="duckdb")


def _label(source: exp.Expr) -> str:
    inner = source.find(exp.Table)
    return source.alias_or_name or (inner.name if inner else "the subquery")


@dataclass(eq=False)
class Side:
    query: Inspection
    select: exp.Select
    """As it was written, like all else here."""
    places: slice
    """Among the sources of the SELECT."""
    keys: list[exp.Expr] = field(default_factory=list)
    filters: list[exp.Expr] = field(default_factory=list)
    has_joint_tests: bool = False
    """Whether a condition is neither a key nor a filter of one side."""

    @property
    def sources(self) -> list[exp.Expr]:
        return joined_sources(self.select)[self.places]

    @property
    def label(self) -> str:
        return " + ".join(map(_label, self.sources))

    @property
    def clause(self) -> str:
        """For FROM."""
        joins = self.select.args["joins"][self.places][: len(self.sources) - 1]
        return " ".join(map(written_out, [self.sources[0], *joins]))

    @property
    def is_lookup(self) -> bool:
        """The built-in tables list every area, whether the data mentions it or not."""
        first = self.sources[0]
        table = self.query.sources.get(first.name.lower()) if isinstance(first, exp.Table) else None
        return bool(table and table.is_built_in)

    @cached_property
    def resolved_select(self) -> exp.Select:
        select = self.query.lineage.resolved(self.select)
        assert isinstance(select, exp.Select)
        return select

    @property
    def aliases(self) -> list[str]:
        """As the lineage has them."""
        return [source.alias_or_name for source in joined_sources(self.resolved_select)[self.places]]

    def column(self, name: str) -> exp.Column:
        """Of its first source, to ask the lineage about."""
        column = exp.column(as_duckdb_folds(name), self.aliases[0])
        column.parent = self.resolved_select
        return column

    def taken_later(self, *functions: str) -> bool:
        """Whether such an aggregate of a later SELECT takes one of its columns."""
        calls = (call for call in self.query.aggregates(*functions) if call.column or call.function != "count")
        hops = (hop for call in calls for hop in call.inner_hops)
        return any(hop.select is self.resolved_select and hop.source in self.aliases for hop in hops)

    @cached_property
    def level(self) -> exp.Expr | None:
        """What tells total rows from plain ones, and from totals of other levels. None where there are none."""
        marks, depths = (self.query.plain_origin(self.column(name)) for name in (IS_TOTAL, ROW_LEVEL))
        if not marks or not has_totals(marks[0]):
            return None
        is_total, depth = (exp.column(name, self.sources[0].alias_or_name or None) for name in (IS_TOTAL, ROW_LEVEL))
        return exp.case().when(is_total, depth) if depths else is_total

    @property
    def picks_its_keys(self) -> bool:
        """Whether it is a subquery that takes only some values of what it is joined by."""
        lineage = self.query.lineage
        names = (column.name for key in self.keys for column in key.find_all(exp.Column) if len(self.sources) == 1)
        for origin in (origin for name in names for origin in lineage.origins(self.column(name))):
            tests = (test for hop in origin.hops[1:] for test in conjuncts(hop.select.args.get("where")))
            lists = (test for test in tests if isinstance(test, exp.EQ | exp.In | exp.Like))
            if any(other.column is origin.column for test in lists for other in lineage.origins(test)):
                return True
        return False

    @property
    def passing(self) -> str:
        return " AND ".join(f"({written_out(condition)})" for condition in self.filters) or "true"

    def statement(self, body: str) -> str:
        return standalone(self.select, body)

    def has(self, expression: exp.Expr) -> bool:
        """Whether the expression needs no column of another side."""
        import duckdb

        if (traced := self._has_by_lineage(expression)) is not None:
            return traced
        with suppress(duckdb.Error):
            self.query.session.sql(self.statement(f"SELECT {written_out(expression)} FROM {self.clause}"))
            return True
        return False

    def _has_by_lineage(self, expression: exp.Expr) -> bool | None:
        """None for a subquery, or a column that both sides have by USING. The engine knows, but takes its time."""
        if expression.find(exp.Query, exp.Columns, exp.PositionalColumn):
            return None
        columns = map(self.query.lineage.resolved, expression.find_all(exp.Column))
        tables = {column.table if isinstance(column, exp.Column) else "" for column in columns}
        known = {source.alias_or_name for source in joined_sources(self.resolved_select)} - {""}
        return tables <= set(self.aliases) if tables <= known else None


def _shared_columns(join: exp.Join, left: Side, right: Side) -> list[exp.Expr]:
    names = join.args.get("using") or []
    if join.method == "NATURAL":
        a, b = (one.query.session.sql(one.statement(f"SELECT * FROM {one.clause}")).columns for one in (left, right))
        names = [exp.to_identifier(name, quoted=True) for name in a if name.lower() in map(str.lower, b)]
    return [exp.column(name.copy()) if isinstance(name, exp.Identifier) else name for name in names]


def _as_keys(condition: exp.Expr, left: Side, right: Side) -> tuple[exp.Expr, exp.Expr] | None:
    if not isinstance(condition, exp.EQ):
        return None
    pairs = (condition.left, condition.right), (condition.right, condition.left)
    return next(((a, b) for a, b in pairs if left.has(a) and right.has(b)), None)


def _sides_of(query: Inspection, select: exp.Select, position: int) -> tuple[Side, Side]:
    join, after = select.args["joins"][position], position + 1
    left, right = Side(query, select, slice(0, after)), Side(query, select, slice(after, after + 1))
    shared = _shared_columns(join, left, right)
    left.keys, right.keys = list(shared), list(shared)
    for condition in conjuncts(join.args.get("on")) + conjuncts(select.args.get("where")):
        if owners := [side for side in (left, right) if side.has(condition)]:
            for side in owners:
                side.filters.append(condition)
        elif pair := _as_keys(condition, left, right):
            left.keys.append(pair[0])
            right.keys.append(pair[1])
        else:
            left.has_joint_tests = right.has_joint_tests = True
    return left, right


def sides_of(query: Inspection, select: exp.Select, position: int) -> tuple[Side, Side]:
    """All that stands before a join, and what it adds."""
    return query.once((sides_of, id(select), position), lambda: _sides_of(query, select, position))


def sides_for(call: Call) -> tuple[Side, Side]:
    """Of the only join in an aggregate's SELECT: the side that it takes, and the other."""
    number = call.hop.select.meta[NODE_ID]
    written = next(one for one in call.query.written.find_all(exp.Select) if one.meta[NODE_ID] == number)
    left, right = sides_of(call.query, written, 0)
    return (left, right) if left.aliases == [call.hop.source] else (right, left)
