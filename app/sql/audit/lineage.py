"""Traces an expression of a query back to the columns of its tables, through aliases, CTEs and subqueries."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar, cast

from sqlglot import Dialect, exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope, walk_in_scope
from sqlglot.schema import MappingSchema

from app.core.columns import Column
from app.core.table import TableInfo
from app.sql.audit.hops import Hop, aggregates_of, counting_hops, counts_rows, folds_rows, hops_between, is_aggregate

E = TypeVar("E", bound=exp.Expr)

NODE_ID, SELECT_ID = "written as", "select"
"""Keys in a node's meta, by which it is found in the query as written, and in a copy of the resolved one."""


@dataclass(frozen=True)
class Origin:
    table: str
    column: Column | None
    """None for the rows as such, which count(*) counts."""
    hops: tuple[Hop, ...]
    """From the outermost SELECT to the one that reads the table."""

    @property
    def is_plain(self) -> bool:
        return all(hop.enters_plainly and hop.leaves_plainly for hop in self.hops)

    @property
    def is_aggregated(self) -> bool:
        return any(hop.aggregate for hop in self.hops)


def _name_the_order(select: exp.Select) -> None:
    """sqlglot resolves `ORDER BY 2`, but neither `#2` nor `ALL`."""
    names = [exp.column(name, quoted=True) for name in select.named_selects]
    for key in list(select.args["order"].expressions):
        if isinstance(key.this, exp.PositionalColumn):
            key.set("this", names[int(key.this.name) - 1].copy())
        elif isinstance(key.this, exp.Var) and key.this.name.upper() == "ALL":
            key.replace([exp.Ordered(**key.args | {"this": name}) for name in names])


def as_duckdb_folds(name: str) -> str:
    if name.isascii():
        return name.lower()
    # By its name, so that only a worker pays for loading the dialect.
    return Dialect.get_or_raise("duckdb").normalize_identifier(exp.to_identifier(name, quoted=True)).name


def _joined(scope: Scope) -> set[str]:
    """The aliases in FROM. sqlglot leaves out those of SEMI and ANTI joins, which give no columns."""
    return {*scope.selected_sources, *scope.semi_or_anti_join_tables} & scope.sources.keys()


class Lineage:
    def __init__(self, written: exp.Expr, tables: Mapping[str, TableInfo]) -> None:
        """Raises sqlglot's errors for a query that it cannot resolve."""
        for number, node in enumerate(written.walk()):
            node.meta[NODE_ID] = number
        self._columns = {
            table: {as_duckdb_folds(column.name): column for column in info.columns} for table, info in tables.items()
        }
        schema = {table: dict.fromkeys(columns, "UNKNOWN") for table, columns in self._columns.items()}
        self.tree = qualify(
            written.copy(),
            dialect="duckdb",
            schema=MappingSchema(schema, dialect="duckdb", normalize=False),  # type: ignore[arg-type]
            validate_qualify_columns=False,
        )
        for order in list(self.tree.find_all(exp.Order)):
            if isinstance(order.parent, exp.Select) and order.find(exp.PositionalColumn, exp.Var):
                _name_the_order(order.parent)
        self._nodes = list(self.tree.walk())
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(self.tree)}
        self.selects = [scope.expression for scope in self._scopes.values() if isinstance(scope.expression, exp.Select)]
        for number, select in enumerate(self.selects):
            select.meta[SELECT_ID] = number
        self._of_kinds: dict[object, list[exp.Expr]] = {}
        # Equal expressions can stand in different scopes. Each is kept, so that no other gets its id.
        self._traced: dict[int, tuple[exp.Expr, list[Origin]]] = {}

    def find_all(self, *kinds: type[E]) -> list[E]:
        """In the whole query, which is walked once for all the rules."""
        if kinds not in self._of_kinds:
            self._of_kinds[kinds] = [node for node in self._nodes if isinstance(node, kinds)]
        return cast(list[E], list(self._of_kinds[kinds]))

    def resolved(self, written: exp.Expr) -> exp.Expr | None:
        """What a node of the written query has become. None if it was replaced, as the name of an output is."""
        number = written.meta.get(NODE_ID, -1)
        return next((node for node in self._nodes if node.meta_get(NODE_ID) == number), None)

    def source_of(self, column: exp.Column) -> exp.Expr | None:
        """The table or query that a column is read from."""
        scope = self._scope_of(column, column.parent_select) if column.parent_select else None
        source = scope.sources[column.table] if scope else None
        return source.expression if isinstance(source, Scope) else source

    def origins(self, expression: exp.Expr) -> list[Origin]:
        if id(expression) not in self._traced:
            select = expression.parent_select
            found = list(self._origins(expression, select, frozenset())) if select else []
            self._traced[id(expression)] = expression, found
        return list(self._traced[id(expression)][1])

    def definition(self, column: exp.Expr) -> exp.Expr:
        """What a name stands for in the SELECT that brings it in; anything else as it is."""
        for _ in self.selects:
            select = column.parent_select
            if not isinstance(column, exp.Column) or not select:
                break
            scope = self._scope_of(column, select) or self._scopes[id(select)]
            source = scope.sources.get(column.table) if column.table else scope
            outputs = self._outputs(source.expression, column.name) if isinstance(source, Scope) else []
            if len(outputs) != 1 or outputs[0] is column.parent:
                break
            column = outputs[0].unalias()
        return column

    def aggregates_behind(self, expression: exp.Expr) -> list[exp.AggFunc]:
        """Its own, or else those that an earlier SELECT hands to it under a name."""
        named = (self.definition(column) for column in expression.find_all(exp.Column))
        return aggregates_of(expression) or [found for one in named for found in aggregates_of(one)]

    def is_correlated(self, column: exp.Column) -> bool:
        select = column.parent_select
        return bool(select and column.table and column.table not in _joined(self._scopes[id(select)]))

    def row_origins(self, select: exp.Select) -> list[Origin]:
        return list(self._row_origins(select, frozenset()))

    def sources_of(self, select: exp.Select) -> list[str]:
        return list(self._scopes[id(select)].selected_sources)

    def _scope_of(self, column: exp.Column, select: exp.Select) -> Scope | None:
        scope: Scope | None = self._scopes.get(id(select))
        while scope and column.table not in _joined(scope):
            scope = scope.parent
        return scope

    def _branches(self, query: exp.Expr) -> list[exp.Select]:
        """The SELECTs whose rows a query hands on."""
        query = query.unnest()
        if isinstance(query, exp.Union):
            return [*self._branches(query.left), *self._branches(query.right)]
        if isinstance(query, exp.SetOperation):
            return self._branches(query.left)
        return [query] if isinstance(query, exp.Select) and id(query) in self._scopes else []

    def _outputs(self, query: exp.Expr, name: str) -> list[exp.Expr]:
        branches = self._branches(query)
        if not branches or query.args.get("by_name"):
            return [output for branch in branches for output in branch.selects if output.alias_or_name == name]
        names = branches[0].named_selects
        at = names.index(name) if name in names else None
        return [branch.selects[at] for branch in branches if at is not None and at < len(branch.selects)]

    @property
    def outermost(self) -> list[exp.Select]:
        return self._branches(self.tree)

    def _origins(self, top: exp.Expr, select: exp.Select, visited: frozenset[int]) -> Iterator[Origin]:
        if id(top) in visited:
            return
        visited |= {id(top)}
        for node in walk_in_scope(top):
            if isinstance(node, exp.Column):
                yield from self._column_origins(node, top, select, visited)
            elif is_aggregate(node) and counts_rows(node):
                for origin in self._row_origins(select, visited):
                    hops = counting_hops(node, top, select, origin.hops[0].source)
                    yield Origin(origin.table, None, (*hops, *origin.hops[1:]))

    def _column_origins(
        self, column: exp.Column, top: exp.Expr, select: exp.Select, visited: frozenset[int]
    ) -> Iterator[Origin]:
        if not column.table:
            # ORDER BY and HAVING name the outputs of their own SELECT.
            for output in self._outputs(select, column.name)[:1]:
                yield from self._origins(output, select, visited)
            return
        if not (scope := self._scope_of(column, select)) or not isinstance(scope.expression, exp.Select):
            return
        source = scope.sources[column.table]
        hops = tuple(hops_between(column, top, scope.expression, column.table))
        if isinstance(source, Scope):
            for output in self._outputs(source.expression, column.name):
                assert output.parent_select
                for origin in self._origins(output, output.parent_select, visited):
                    yield Origin(origin.table, origin.column, hops + origin.hops)
        elif found := self._columns.get(source.name, {}).get(column.name):
            yield Origin(source.name, found, hops)

    def _row_origins(self, select: exp.Select, visited: frozenset[int]) -> Iterator[Origin]:
        if id(select) in visited:
            return
        for alias, (_, source) in self._scopes[id(select)].selected_sources.items():
            hop = Hop(select, alias)
            if not isinstance(source, Scope):
                if source.name in self._columns:
                    yield Origin(source.name, None, (hop,))
                continue
            for branch in self._branches(source.expression):
                if not folds_rows(branch) and not branch.args.get("distinct"):
                    for origin in self._row_origins(branch, visited | {id(select)}):
                        yield Origin(origin.table, None, (hop, *origin.hops))
