"""Rewrites a query so that it tells which rows of a table are behind each row of its own."""

from collections.abc import Sequence

from sqlglot import exp

from app.sql.audit.hops import Hop, folds_rows
from app.sql.audit.lineage import SELECT_ID, Lineage
from app.sql.statement import conjuncts

ROWS, GROUP = "#rows", "#group"
# The value of these comes from one of their rows, however many there are.
_PICK_ONE = (exp.Max, exp.Min, exp.First, exp.Last, exp.AnyValue, exp.ArgMax, exp.ArgMin)


def numbered(table: str) -> str:
    """The name under which a table is there with its rows' numbers."""
    return f"#{table}"


def standalone(query: exp.Expr, body: str) -> str:
    """`body` as a statement that sees every CTE which `query` sees."""
    clauses: list[exp.With] = []
    node: exp.Expr | None = query
    while node:
        if isinstance(clause := node.args.get("with_"), exp.With):
            clauses.insert(0, clause)
        node = node.parent
    tables = [table.sql(dialect="duckdb") for clause in clauses for table in clause.expressions]
    recursive = "RECURSIVE " if any(clause.recursive for clause in clauses) else ""
    return f"WITH {recursive}{', '.join(tables)} {body}" if tables else body


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _only_if(value: exp.Expr, conditions: Sequence[exp.Expr]) -> exp.Expr:
    return exp.case().when(exp.and_(*conditions), value) if conditions else value


def _other_branches(select: exp.Expr) -> list[exp.Select]:
    top = select
    while isinstance(top.parent, exp.SetOperation) or (
        isinstance(top.parent, exp.Subquery) and isinstance(top.parent.parent, exp.SetOperation)
    ):
        top = top.parent

    def branches(query: exp.Expr) -> list[exp.Select]:
        query = query.unnest()
        if isinstance(query, exp.SetOperation):
            return [*branches(query.left), *branches(query.right)]
        return [query] if isinstance(query, exp.Select) else []

    return [branch for branch in branches(top) if branch is not select]


def lists_every_row(hops: Sequence[Hop]) -> bool:
    """Whether the result, but for its order and limit, is the table row by row, so that no probe is needed."""
    select = hops[0].select
    if len(hops) > 1 or hops[0].conditions or select.find(exp.TableSample):
        return False
    is_bare = {name for name, clause in select.args.items() if clause} <= {"expressions", "from_", "order", "limit"}
    return is_bare and all(isinstance(output.unalias(), exp.Column) for output in select.selects)


def _drop_idle_outputs(select: exp.Select) -> None:
    """Columns that are only shown, as by `SELECT *`, decide on no row, and take most of the time to bind."""
    order = select.args.get("order")
    has_places = order and any(key.this.is_number for key in order.expressions)
    if has_places or select.args.get("group") or select.args.get("distinct"):
        return
    named = {column.name for column in select.find_all(exp.Column) if not column.table}
    kept = (one for one in select.selects if one.alias_or_name in named or not isinstance(one.unalias(), exp.Column))
    select.set("expressions", list(kept))


class Probe:
    """Hands a list of row numbers up along a value's way."""

    def __init__(self, lineage: Lineage, hops: Sequence[Hop], table: str, takes_all: bool) -> None:
        """With `takes_all`, the outermost aggregate is behind all rows that it sees, even if it picks one."""
        self._selects = {
            select.meta[SELECT_ID]: select
            for select in lineage.tree.copy().find_all(exp.Select)
            if SELECT_ID in select.meta
        }
        self._is_list = False
        self._outermost = next((hop for hop in hops if hop.aggregate), None) if takes_all else None
        reader = self._own(hops[-1])
        for source in reader.find_all(exp.Table):
            if source.parent_select is reader and source.alias_or_name == hops[-1].source:
                source.set("this", exp.to_identifier(numbered(table), quoted=True))
        self.select = self._own(hops[0])
        _drop_idle_outputs(self.select)
        # A window over an aggregate is a second hop through the same SELECT.
        for hop in reversed({id(hop.select): hop for hop in hops}.values()):
            self._hand_up(hop)

    def _own(self, hop: Hop) -> exp.Select:
        return self._selects[hop.select.meta[SELECT_ID]]

    def _hand_up(self, hop: Hop) -> None:
        select = self._own(hop)
        rows = _only_if(exp.column(ROWS, hop.source, quoted=True), hop.conditions)
        picks_one = isinstance(hop.aggregate, _PICK_ONE) and hop is not self._outermost
        if folds_rows(select) and hop.aggregate and not picks_one:
            rows = _call("flatten", _call("list", rows)) if self._is_list else _call("list", rows)
            self._is_list = True
        elif isinstance(hop.aggregate, exp.Max | exp.Min) and folds_rows(select):
            rows = _call(
                "arg_max" if isinstance(hop.aggregate, exp.Max) else "arg_min", rows, hop.aggregate.this.copy()
            )
        elif folds_rows(select):
            rows = _call("any_value", rows)
        elif (distinct := select.args.get("distinct")) and not distinct.args.get("on"):
            select.set("distinct", None)
            # A window sees the rows before they are made distinct.
            if not hop.window:
                select.set("group", exp.Group(all=True))
                rows = _call("any_value", rows)
        select.append("expressions", exp.alias_(rows, ROWS, quoted=True))
        for other in _other_branches(select) if select is not self.select else ():
            other.append("expressions", exp.alias_(exp.null(), ROWS, quoted=True))

    def decorrelate(self, outer: set[str]) -> None:
        """A subquery that runs once for each outer row becomes one that is grouped by what it is matched on."""

        def is_outer(node: exp.Expr) -> bool:
            return any(column.table in outer for column in node.find_all(exp.Column))

        conditions = conjuncts(self.select.args.get("where"))
        self.select.set("where", None)
        for condition in conditions:
            if not is_outer(condition):
                self.select.where(condition, copy=False)
            elif isinstance(condition, exp.EQ) and folds_rows(self.select):
                self.select.group_by(
                    *(side for side in (condition.left, condition.right) if not is_outer(side)), copy=False
                )

    def columns_read(self) -> set[str] | None:
        """In lower case. None if it may read columns that it does not name."""
        root = self.select.root()
        for node in root.find_all(exp.Star, exp.Columns, exp.PositionalColumn, exp.TableColumn, exp.TableAlias):
            is_a_count = isinstance(node, exp.Star) and isinstance(node.parent, exp.Count)
            if not is_a_count and (not isinstance(node, exp.TableAlias) or node.columns):
                return None
        if any(join.method or join.args.get("using") for join in root.find_all(exp.Join)):
            return None
        return {name.name.lower() for name in root.find_all(exp.Identifier)}

    def sql(self, partition: Sequence[exp.Expr] | None, keeps_limit: bool) -> str:
        """Pairs of a group and a row. The groups are the result's rows, or else those of a window's `partition`."""
        select = self.select
        for clause in () if keeps_limit else ("order", "limit", "offset", "qualify"):
            select.set(clause, None)
        group = "row_number() OVER ()"
        if partition is not None:
            keys = [key.copy() for key in partition] or [exp.Literal.number(1)]
            select.append("expressions", exp.alias_(_call("hash", *keys), GROUP, quoted=True))
            group = f'"{GROUP}"'
        start, rows = standalone(select, ""), f'unnest("{ROWS}")' if self._is_list else f'"{ROWS}"'
        select.set("with_", None)
        pairs = f'SELECT {group} AS "group", {rows} AS "row" FROM ({select.sql(dialect="duckdb", copy=False)})'
        return f'{start}FROM ({pairs}) WHERE "row" IS NOT NULL'
