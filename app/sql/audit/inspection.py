"""What the rules see of a query: its aggregates, their source columns, and the rows behind them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeVar, cast

import polars as pl
from sqlglot import exp

from app.core.columns import Column
from app.core.remarks import Fix, Remark
from app.core.table import TableInfo
from app.sql.audit.hops import Hop, aggregates_of, group_keys, picking_tests
from app.sql.audit.lineage import SELECT_ID, Lineage, Origin
from app.sql.audit.trials import traced_rows
from app.sql.engine import Session
from app.sql.statement import conjuncts
from app.tables.crosswalk import CROSSWALK

T = TypeVar("T")

_FUNCTIONS: dict[type[exp.Expr], str] = {
    exp.Sum: "sum",
    exp.Avg: "avg",
    exp.Median: "median",
    exp.PercentileCont: "median",
    exp.PercentileDisc: "median",
    exp.Quantile: "median",
    exp.Count: "count",
    exp.CountIf: "count",
    exp.Max: "max",
    exp.ArgMax: "max",
    exp.Min: "min",
    exp.ArgMin: "min",
}
# After these, a value is still of the kind that its column has.
_KEEP_THE_KIND = (exp.Sum, exp.Max, exp.Min, exp.First, exp.Last, exp.AnyValue)


def _is_the_middle(quantile: exp.Expr) -> bool:
    """Other quantiles describe how the rows are spread, and nobody takes them for the value of the whole."""
    shares = (argument for argument in quantile.iter_expressions() if argument.is_number)
    return all(float(share.name) == 0.5 for share in shares)


class Use(Enum):
    """What a result is for."""

    TABLE = auto()
    CHART = auto()
    PARTS = auto()
    """A pie or a stack, which shows its values as parts of their sum."""


@dataclass(frozen=True)
class Source:
    name: str
    info: TableInfo
    frame: pl.DataFrame
    is_built_in: bool = False
    facts: dict[object, Any] = field(default_factory=dict, compare=False)
    """What rules have found out about these rows, for this query or an earlier one."""

    def fact(self, find: Callable[["Source", Column], T], column: Column) -> T:
        """For what takes a pass over the table, and does not depend on the query."""
        if (find, column) not in self.facts:
            self.facts[find, column] = find(self, column)
        return cast(T, self.facts[find, column])


@dataclass(frozen=True)
class Call:
    """An aggregate, with one of the columns that go into it."""

    query: "Inspection"
    origin: Origin
    """From the last SELECT that hands the aggregate's rows on, so that outer filters count."""
    hop: Hop

    @property
    def node(self) -> exp.AggFunc:
        assert self.hop.aggregate
        return self.hop.aggregate

    @cached_property
    def function(self) -> str:
        named = _FUNCTIONS.get(type(self.node), "other")
        if named == "median" and not _is_the_middle(self.node):
            return "other"
        return "count" if named == "sum" and self.column is None and not self._inner_aggregates else named

    @property
    def column(self) -> Column | None:
        return self.origin.column

    @property
    def source(self) -> Source:
        return self.query.sources[self.origin.table]

    @property
    def inner_hops(self) -> Sequence[Hop]:
        hops = self.origin.hops
        return hops[[id(hop) for hop in hops].index(id(self.hop)) + 1 :]

    @property
    def _inner_aggregates(self) -> list[exp.AggFunc]:
        return [hop.aggregate for hop in self.inner_hops if hop.aggregate]

    @property
    def takes_cells(self) -> bool:
        """Whether the SELECTs before it only hand the table's cells on."""
        return all(hop.enters_plainly and not hop.aggregate for hop in self.inner_hops)

    @cached_property
    def is_plain(self) -> bool:
        """Whether the column's own values are aggregated: not weighted, not distinct, not made into something else."""
        keeps_kind = _KEEP_THE_KIND if self.column else (exp.Count, exp.CountIf, *_KEEP_THE_KIND)
        return (
            self.hop.enters_plainly
            and not isinstance(self.node.this, exp.Distinct)
            and all(hop.enters_plainly and hop.leaves_plainly for hop in self.inner_hops)
            and all(isinstance(inner, keeps_kind) for inner in self._inner_aggregates)
        )

    @cached_property
    def is_part_of_a_quotient(self) -> bool:
        """As in sum(a) / sum(b), where what affects both cancels out. Not so if they are of different times."""
        quotient = self.node.find_ancestor(exp.Div, exp.Select)
        if not isinstance(quotient, exp.Div) or not all(map(aggregates_of, (quotient.left, quotient.right))):
            return False
        above, below = (set(self.query.on_time(picking_tests(side))) for side in (quotient.left, quotient.right))
        return above == below

    @property
    def is_apportioned(self) -> bool:
        """Whether a share of the crosswalk goes into it, which leaves an amount the kind of amount that it was."""
        return any(other.node is self.node and other.origin.table == CROSSWALK for other in self.query.calls)

    @property
    def is_aggregated_again(self) -> bool:
        return any(hop.aggregate is self.node for other in self.query.calls for hop in other.inner_hops)

    @property
    def outer_functions(self) -> set[str]:
        """Of the aggregates that take its results as they are."""
        outer = (other for other in self.query.calls if any(hop.aggregate is self.node for hop in other.inner_hops))
        return {other.function for other in outer if other.origin.is_plain}

    @property
    def has_joins(self) -> bool:
        return any(hop.select.args.get("joins") for hop in (self.hop, *self.inner_hops))

    @property
    def filters(self) -> list[exp.Expr]:
        """What each WHERE before the aggregate asks of a row."""
        return [test for hop in (self.hop, *self.inner_hops) for test in conjuncts(hop.select.args.get("where"))]

    @property
    def keys(self) -> Sequence[exp.Expr]:
        window = self.hop.window
        return (window.args.get("partition_by") or []) if window else group_keys(self.hop.select)

    @property
    def rows(self) -> pl.DataFrame:
        """The columns `group` and `row`: each row of the source that goes into each group, as often as it does."""
        return self.query.rows_behind(self.origin, self.keys if self.hop.window else None, takes_all=True)

    @property
    def own_rows(self) -> pl.DataFrame:
        """Like `rows`, but by the groups of its own SELECT, before any later one filters them."""
        return self.query.rows_behind(replace(self.origin, hops=(self.hop, *self.inner_hops)))

    def cells(self, *names: str) -> pl.DataFrame:
        """`rows`, with these columns of the source under the names "0", "1" and so on."""
        rows = self.rows
        return rows.with_columns(
            self.source.frame[name].gather(rows["row"]).alias(str(at)) for at, name in enumerate(names)
        )

    def over(self, origin: Origin) -> "Call":
        """The same aggregate, with the rows of another table of its SELECT."""
        hop = replace(self.hop, source=origin.hops[0].source)
        return Call(self.query, replace(origin, hops=(hop, *origin.hops[1:])), hop)

    def said(self, remark: Remark, fix: Fix | None = None) -> Remark:
        return replace(remark, table=self.origin.table, fix=fix)


class Inspection:
    def __init__(self, session: Session, written: exp.Expr, sources: Mapping[str, Source], use: Use) -> None:
        self.session = session
        self.written = written
        self.sources = sources
        self.use = use
        self.lineage = Lineage(written, {name: source.info for name, source in sources.items()})
        self._known: dict[object, Any] = {}
        self.origins = [*(origin for column in self.outputs for origin in column), *self._steering()]

    @cached_property
    def outputs(self) -> list[list[Origin]]:
        """For each column of the result, where it comes from."""
        branches = ([self.lineage.origins(output) for output in select.selects] for select in self.lineage.outermost)
        return [[origin for origins in column for origin in origins] for column in zip(*branches, strict=False)]

    def _steering(self) -> list[Origin]:
        """Of all that filters, joins, groups or orders rows, and of the subqueries within expressions."""
        found: list[exp.Expr] = []
        for select in self.lineage.selects:
            found += filter(
                None, (select.args.get(clause) for clause in ("where", "group", "having", "qualify", "order"))
            )
            found += filter(None, (join.args.get("on") for join in select.args.get("joins") or ()))
            holder = select.parent
            if isinstance(holder, exp.Subquery) and not isinstance(
                holder.parent, exp.From | exp.Join | exp.SetOperation
            ):
                found += select.selects
        return [origin for expression in found for origin in self.lineage.origins(expression)]

    def on_time(self, expressions: Iterable[exp.Expr]) -> list[exp.Expr]:
        """Those that depend on a column of times."""
        return [one for one in expressions if any(o.column and o.column.time_unit for o in self.lineage.origins(one))]

    def plain_origin(self, expression: exp.Expr) -> tuple[Source, Column] | None:
        """The column of a table that an expression is just another name for."""
        definition = self.lineage.definition(expression.unalias())
        origins = self.lineage.origins(definition) if isinstance(definition, exp.Column) else []
        if len(origins) != 1 or not origins[0].column or not origins[0].is_plain:
            return None
        return self.sources[origins[0].table], origins[0].column

    def used_columns(self, table: str) -> set[str]:
        return {origin.column.name for origin in self.origins if origin.table == table and origin.column}

    @cached_property
    def calls(self) -> list[Call]:
        distinct: dict[object, Call] = {}
        for call in (call for origin in self.origins for call in self._calls_along(origin)):
            way = (call.hop.select.meta[SELECT_ID], call.node, call.hop.conditions, call.origin.hops[-1].source)
            distinct.setdefault((way, call.origin.table, call.column and call.column.name), call)
        return list(distinct.values())

    def aggregates(self, *functions: str) -> list[Call]:
        return [call for call in self.calls if call.function in functions]

    @cached_property
    def grouping_columns(self) -> list[tuple[Call, Column]]:
        """Each column by which its own table is summed, counted or averaged, with the first aggregate that is."""
        found: dict[tuple[str, str], tuple[Call, Column]] = {}
        for call in self.aggregates("sum", "count", "avg"):
            for source, column in filter(None, map(self.plain_origin, call.keys)):
                if source is call.source:
                    found.setdefault((source.name, column.name), (call, column))
        return list(found.values())

    def _calls_along(self, origin: Origin) -> Iterator[Call]:
        start = 0
        for at, hop in enumerate(origin.hops):
            if not hop.aggregate:
                continue
            # A running sum or moving mean only shows rows, and a value that went through a window is no one row's.
            is_running = hop.window is not None and bool(hop.window.args.get("order") or hop.window.args.get("alias"))
            if not is_running and not any(inner.window for inner in origin.hops[at + 1 :]):
                yield Call(self, replace(origin, hops=origin.hops[at if hop.window else start :]), hop)
            start = at + 1

    def rows_behind(
        self,
        origin: Origin,
        partition: Sequence[exp.Expr] | None = None,
        takes_all: bool = False,
        keeps_limit: bool = False,
    ) -> pl.DataFrame:
        def kind(hop: Hop) -> object:
            is_sum = isinstance(hop.aggregate, exp.Sum | exp.Count | exp.Avg) or (takes_all and hop is first)
            return is_sum or hop.aggregate

        first = next((hop for hop in origin.hops if hop.aggregate), None)
        way = tuple((hop.select.meta[SELECT_ID], hop.source, hop.conditions, kind(hop)) for hop in origin.hops)
        key = (way, partition is None or tuple(partition), keeps_limit)
        frame = self.sources[origin.table].frame
        return self.once(
            key, lambda: traced_rows(self.session, self.lineage, frame, origin, partition, takes_all, keeps_limit)
        )

    def once(self, key: object, find: Callable[[], T]) -> T:
        """For what several rules ask."""
        if key not in self._known:
            self._known[key] = find()
        return cast(T, self._known[key])
