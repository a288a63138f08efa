"""Corrects misspelt column names, found on the syntax tree and replaced in the query's own text."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from app.core.failures import Invalid
from app.core.spelling import listing, nearest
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


def correct_columns(sql: str, tree: exp.Expr, schemas: Mapping[str, Sequence[str]]) -> tuple[str, dict[str, str]]:
    """The corrected query, and what was replaced by what. A name with no single clear match is refused."""
    tables = [table for table in tree.find_all(exp.Table) if table.name.lower() in schemas]
    everywhere = [name for table in tables for name in schemas[table.name.lower()]]
    own = _own_names(tree)
    replacements: dict[tuple[int, int], str] = {}
    corrections: dict[str, str] = {}
    for identifier, qualifier in _references(tree):
        qualified = [table for table in tables if table.alias_or_name.lower() == qualifier.lower()]
        names = [name for table in qualified for name in schemas[table.name.lower()]] or everywhere
        wanted = identifier.name
        if not names or wanted.lower() in {name.lower() for name in names} or (wanted.lower() in own and not qualified):
            continue
        matches = close_matches(wanted, names)
        # It may as well be a slip for one of the query's aliases.
        rivals = [] if qualified else close_matches(wanted, own - {name.lower() for name in matches})
        if len(matches) != 1 or rivals:
            candidates = matches + rivals or nearest(wanted, dict.fromkeys(names), 5, cutoff=45)
            advice = (
                f"Did you mean {listing(candidates)}?"
                if candidates
                else f"The columns are {listing(dict.fromkeys(names), 40)}."
            )
            text = (
                " Text goes in single quotes."
                if identifier.quoted and isinstance(identifier.parent and identifier.parent.parent, exp.Predicate)
                else ""
            )
            raise Invalid(f'There is no column "{wanted}"{f" in {qualifier}" if qualified else ""}. {advice}{text}')
        replacements[identifier.meta["start"], identifier.meta["end"] + 1] = quoted(matches[0])
        corrections[wanted] = matches[0]
    for (start, end), name in sorted(replacements.items(), reverse=True):
        sql = sql[:start] + name + sql[end:]
    return sql, corrections
