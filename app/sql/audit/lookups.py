"""Tells, with no trial, that the joins of a SELECT only look values up, and so repeat no row."""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Column
from app.sql.audit.hops import Hop, group_keys, joined_sources, sources_in
from app.sql.audit.inspection import Inspection, Source
from app.sql.statement import conjuncts, function_name

_GIVE_TEXT = {"bezirk_id", "pad", "concat", "lower", "upper", "trim", "left", "right", "substring"}
# These give several rows for one, with no join.
_MULTIPLY = (exp.Explode, exp.Unnest, exp.Rollup, exp.Cube, exp.GroupingSets)


def is_unique(source: Source, column: Column) -> bool:
    """To be asked through `Source.fact`."""
    return source.frame[column.name].n_unique() == source.frame.height


def _type_of(query: Inspection, key: exp.Expr) -> object | None:
    key = query.lineage.definition(key)
    if isinstance(key, exp.Func):
        return str if function_name(key) in _GIVE_TEXT else None
    origins = query.lineage.origins(key) if isinstance(key, exp.Column) else []
    # A name that leads through a UNION may stand for several expressions.
    if len(origins) != 1 or len(origins[0].hops) != 1 or not origins[0].column:
        return None
    return query.sources[origins[0].table].frame[origins[0].column.name].dtype.to_python()


def _single_a_row_out(query: Inspection, keys: list[exp.Column]) -> bool:
    """Whether no two rows of their source agree in all these columns."""
    for key in keys:
        origins = query.lineage.origins(key)
        if len(origins) == 1 and len(origins[0].hops) == 1 and origins[0].column:
            if query.sources[origins[0].table].fact(is_unique, origins[0].column):
                return True
        elif isinstance(inner := query.lineage.source_of(key), exp.Select):
            names = {key.name for key in keys}
            matched = [output.unalias() for output in inner.selects if output.alias_or_name in names]
            grouped = [one.unalias() for one in group_keys(inner)]
            return bool(grouped) and all(one in matched for one in grouped)
    return False


def _tests_for(select: exp.Select, alias: str) -> Iterator[exp.Expr]:
    """What a row of this source must meet to be anyone's partner. An outer join keeps rows that fail its test."""
    joins = select.args["joins"]
    yield from conjuncts(select.args.get("where"))
    for join in joins:
        if not join.side or len(joins) == 1 or (join.side == "LEFT" and join.this.alias_or_name == alias):
            yield from conjuncts(join.args.get("on"))


def _is_looked_up(query: Inspection, select: exp.Select, alias: str, known: set[str]) -> bool:
    """Whether one row of each known source leaves one row of this one at most."""
    keys = []
    for test in (test for test in _tests_for(select, alias) if isinstance(test, exp.EQ)):
        for key, value in ((test.left, test.right), (test.right, test.left)):
            is_known = sources_in(value) <= known
            if isinstance(key, exp.Column) and key.table == alias and is_known:
                # Compared with a number, "1" and "01" are one key.
                own_type = _type_of(query, key)
                keys += [key] if own_type and own_type == _type_of(query, value) else []
    return _single_a_row_out(query, keys)


def repeats_no_row(query: Inspection, hop: Hop) -> bool:
    """False also where only a trial can tell."""
    joins = hop.select.args.get("joins") or ()
    if query.lineage.find_all(*_MULTIPLY, exp.Collate) or any(join.method or not join.this.alias for join in joins):
        return False
    known, others = {hop.source}, {source.alias_or_name for source in joined_sources(hop.select)} - {hop.source}
    while found := {alias for alias in others - known if _is_looked_up(query, hop.select, alias, known)}:
        known |= found
    return others <= known
