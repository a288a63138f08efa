"""Corrects misspelt column names, found on the syntax tree and replaced in the query's own text."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from app.core.failures import Invalid
from app.core.filters import did_you_mean
from app.core.messages import listed, say
from app.core.spelling import nearest
from app.sql.engine import quoted
from app.sql.near_names import close_matches


def _own_names(tree: exp.Expr) -> set[str]:
    """Names that the query itself brings in."""
    names = {node.alias for node in tree.find_all(exp.Alias)}
    for alias in tree.find_all(exp.TableAlias):
        names |= {alias.name, *(column.name for column in alias.columns)}
    for function in tree.find_all(exp.Lambda):
        names |= {parameter.name for parameter in function.expressions}
    return {name.lower() for name in names}


def _references(tree: exp.Expr) -> list[tuple[exp.Identifier, str]]:
    """Each identifier that names a column, with its qualifier."""
    found = [(column.this, column.table) for column in tree.find_all(exp.Column)]
    found += [(name, "") for join in tree.find_all(exp.Join) for name in join.args.get("using") or ()]
    return [(name, table) for name, table in found if isinstance(name, exp.Identifier) and "start" in name.meta]


def _unclear(identifier: exp.Identifier, table: str, names: Sequence[str], close: Sequence[str]) -> Invalid:
    wanted = identifier.name
    refusal = (
        Invalid("unknown-column-in", name=wanted, table=table) if table else Invalid("unknown-column", name=wanted)
    )
    advice = did_you_mean(close or nearest(wanted, names, 5, cutoff=45)) or say(
        "the-columns-are", names=listed(names, 40)
    )
    is_compared = isinstance(identifier.parent and identifier.parent.parent, exp.Predicate)
    return refusal.adding(advice, say("advice-text-in-quotes") if identifier.quoted and is_compared else None)


def correct_columns(
    sql: str,
    tree: exp.Expr,
    schemas: Mapping[str, Sequence[str]],
    former: Mapping[str, Mapping[str, str]] | None = None,
) -> tuple[str, dict[str, str]]:
    """The corrected query, and what was replaced by what. A name with no single clear match is refused.

    `former` has, for each table, the present names of columns that were once called otherwise.
    """
    tables = [table for table in tree.find_all(exp.Table) if table.name.lower() in schemas]
    own = _own_names(tree)
    replacements: dict[tuple[int, int], str] = {}
    corrections: dict[str, str] = {}
    for identifier, qualifier in _references(tree):
        qualified = [table for table in tables if table.alias_or_name.lower() == qualifier.lower()]
        sources = [table.name.lower() for table in qualified or tables]
        names = list(dict.fromkeys(name for source in sources for name in schemas[source]))
        wanted = identifier.name
        if not names or wanted.lower() in map(str.lower, names) or (wanted.lower() in own and not qualified):
            continue
        renamed = {now for source in sources if (now := (former or {}).get(source, {}).get(wanted.lower()))}
        matches = sorted(renamed) or close_matches(wanted, names)
        # It may as well be a slip for one of the query's aliases.
        rivals = [] if qualified or renamed else close_matches(wanted, own - {name.lower() for name in matches})
        if len(matches) != 1 or rivals:
            raise _unclear(identifier, qualifier if qualified else "", names, matches + rivals)
        replacements[identifier.meta["start"], identifier.meta["end"] + 1] = quoted(matches[0])
        corrections[wanted] = matches[0]
    for (start, end), name in sorted(replacements.items(), reverse=True):
        sql = sql[:start] + name + sql[end:]
    return sql, corrections
