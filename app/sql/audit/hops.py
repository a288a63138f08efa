"""A value's way through one SELECT: its aggregate, its conditions, and whether it stays itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp
from sqlglot.optimizer.scope import walk_in_scope

from app.sql.statement import conjuncts

# Through these a value stays what it is, or the sum of its kind.
_KEEP_A_VALUE = (
    exp.Alias, exp.Paren, exp.Cast, exp.Round, exp.Coalesce, exp.Nullif, exp.Neg, exp.Add, exp.Sub, exp.Distinct,
    exp.Filter, exp.Ordered, exp.Case, exp.Try,
)  # fmt: skip


@dataclass(frozen=True)
class Hop:
    select: exp.Select
    source: str
    """The alias in FROM that it comes from."""
    aggregate: exp.AggFunc | None = None
    conditions: tuple[exp.Expr, ...] = ()
    """Of a CASE or FILTER, under which alone it is used."""
    enters_plainly: bool = True
    """Whether it reaches the aggregate, or with none the output, without being weighted or made into something else."""
    leaves_plainly: bool = True

    @property
    def window(self) -> exp.Window | None:
        return window_of(self.aggregate) if self.aggregate else None


def window_of(aggregate: exp.Expr) -> exp.Window | None:
    outer = aggregate.parent.parent if isinstance(aggregate.parent, exp.Filter) else aggregate.parent
    return outer if isinstance(outer, exp.Window) else None


def is_constant(node: exp.Expr) -> bool:
    return node.find(exp.Column, exp.AggFunc) is None


def is_aggregate(node: exp.Expr) -> bool:
    """sqlglot also counts functions that only pick or number the rows of a window."""
    picks = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue, exp.Rank, exp.DenseRank, exp.Ntile)
    return isinstance(node, exp.AggFunc) and not isinstance(
        node, (*picks, exp.PercentRank, exp.CumeDist, exp.RowNumber)
    )


def aggregates_of(node: exp.Expr) -> list[exp.AggFunc]:
    """Those that fold the rows of its own SELECT, and so not those of a window."""
    own = (found for found in walk_in_scope(node) if isinstance(found, exp.AggFunc) and is_aggregate(found))
    return [found for found in own if not window_of(found)]


def picking_tests(node: exp.Expr) -> list[exp.Expr]:
    """What the FILTER and CASE clauses within an expression ask of a row."""
    filters = (part for clause in node.find_all(exp.Filter) for part in conjuncts(clause.expression))
    return [*filters, *(part for branch in node.find_all(exp.If) for part in conjuncts(branch.this))]


def picks_of(aggregate: exp.Expr) -> list[exp.Expr]:
    """What an aggregate's own FILTER and CASE clauses ask of a row."""
    return picking_tests(aggregate.parent if isinstance(aggregate.parent, exp.Filter) else aggregate)


def joint_picks_of(aggregate: exp.Expr) -> list[exp.Expr]:
    """Its picks, if a row must meet them all, which is not so of the branches of a CASE."""
    return picks_of(aggregate) if len(list(aggregate.find_all(exp.If))) < 2 else []


def conditions_of(select: exp.Select) -> list[exp.Expr]:
    """What every row of a SELECT has to meet."""
    clauses = [*(join.args.get("on") for join in select.args.get("joins") or ()), select.args.get("where")]
    return [condition for clause in clauses for condition in conjuncts(clause)]


def sources_in(*expressions: exp.Expr) -> set[str]:
    """The aliases whose columns they name."""
    return {column.table for expression in expressions for column in expression.find_all(exp.Column)}


def joined_sources(select: exp.Select) -> list[exp.Expr]:
    """The tables and subqueries of its FROM and its joins, in their order."""
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    return [clause.this for clause in clauses if clause]


def folds_rows(select: exp.Select) -> bool:
    return bool(select.args.get("group") or aggregates_of(select))


def group_keys(select: exp.Select) -> Sequence[exp.Expr]:
    group = select.args.get("group")
    if group and group.args.get("all"):
        return [output for output in select.selects if not aggregates_of(output) and not output.find(exp.Window)]
    return list(group.iter_expressions()) if group else []


def _keeps_the_value(parent: exp.Expr, child: exp.Expr) -> bool:
    if isinstance(parent, exp.Mul):
        return is_constant(parent.right if child is parent.left else parent.left)
    if isinstance(parent, exp.Div):
        return child is parent.left and is_constant(parent.right)
    if isinstance(parent, exp.If):
        return child.arg_key != "this"
    if isinstance(parent, exp.Case | exp.Filter | exp.Nullif):
        return child.arg_key in (("ifs", "default") if isinstance(parent, exp.Case) else ("this",))
    return isinstance(parent, _KEEP_A_VALUE)


def _case_test(case: exp.Case, branch: exp.Expr) -> exp.Expr:
    return exp.EQ(this=case.this.copy(), expression=branch.this.copy()) if case.this else branch.this.copy()


def _fails(test: exp.Expr) -> exp.Expr:
    return exp.not_(exp.Coalesce(this=test, expressions=[exp.false()]))


def _conditions(parent: exp.Expr, child: exp.Expr) -> list[exp.Expr]:
    """What must hold for `parent` to take its value from `child`."""
    if isinstance(parent, exp.Case) and child.arg_key in ("ifs", "default"):
        earlier = parent.args["ifs"][: child.index if child.arg_key == "ifs" else None]
        own = [_case_test(parent, child)] if child.arg_key == "ifs" else []
        return [*(_fails(_case_test(parent, branch)) for branch in earlier), *own]
    if isinstance(parent, exp.If) and not isinstance(parent.parent, exp.Case) and child.arg_key != "this":
        return [parent.this.copy() if child.arg_key == "true" else _fails(parent.this.copy())]
    return []


def hops_between(leaf: exp.Expr, top: exp.Expr, select: exp.Select, source: str) -> list[Hop]:
    """One hop; or two, outer first, where a window aggregates an aggregate."""
    found: list[Hop] = []
    aggregate = leaf if isinstance(leaf, exp.AggFunc) else None
    conditions: list[exp.Expr] = []
    enters = leaves = True
    node = leaf
    while node is not top and (parent := node.parent):
        if is_aggregate(parent):
            assert isinstance(parent, exp.AggFunc)
            if aggregate:
                found.append(Hop(select, source, aggregate, tuple(conditions), enters, leaves))
                conditions, enters, leaves = [], True, True
            aggregate, enters = parent, enters and node.arg_key == "this"
        elif isinstance(parent, exp.Filter) and node is aggregate:
            conditions.append(parent.expression.this.copy())
        elif aggregate:
            leaves &= _keeps_the_value(parent, node)
        else:
            enters &= _keeps_the_value(parent, node)
            conditions += _conditions(parent, node)
        node = parent
    return [Hop(select, source, aggregate, tuple(conditions), enters, leaves), *found]


def counts_rows(aggregate: exp.Expr) -> bool:
    """As count(*), count_if(x) and sum(CASE WHEN x THEN 1 END) do."""
    if isinstance(aggregate, exp.CountIf):
        return True
    in_tests = {id(column) for test in aggregate.find_all(exp.If) for column in test.this.find_all(exp.Column)}
    inner = [found for found in aggregate.find_all(exp.Column, exp.AggFunc) if found is not aggregate]
    return all(id(found) in in_tests for found in inner)


def counting_hops(aggregate: exp.Expr, top: exp.Expr, select: exp.Select, source: str) -> list[Hop]:
    """Like `hops_between`, for an aggregate that counts rows: with the test by which it picks them, if it has one."""
    *outer, own = hops_between(aggregate, top, select, source)
    tests = list(aggregate.find_all(exp.If))
    if isinstance(aggregate, exp.CountIf):
        picks = [aggregate.this.copy()]
    elif len(tests) == 1 and tests[0].args["true"].name not in ("0", "NULL"):
        case = tests[0].parent
        picks = [_case_test(case, tests[0]) if isinstance(case, exp.Case) else tests[0].this.copy()]
    else:
        picks = []
    return [*outer, replace(own, conditions=(*own.conditions, *picks))]
