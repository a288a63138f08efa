"""A row whose key finds no partner drops out of a join without a trace.

Wrong: joining keys of two LOR editions, or "1" with "01". Right: keys of one kind, spelled alike.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from sqlglot import exp

from app.berlin.lor import lor_edition
from app.core.messages import listed, say, sentences
from app.core.remarks import Remark, Weight, warning
from app.sql.audit.hops import aggregates_of
from app.sql.audit.inspection import Inspection
from app.sql.audit.join_keys import EMPTY, has_each_key_once, unmatched
from app.sql.audit.join_sides import Side, sides_of, written_out

_TOTALS = ("sum", "avg", "count")


class _JoinCheck:
    def __init__(self, query: Inspection, select: exp.Select, position: int) -> None:
        self._select = select
        self._join = select.args["joins"][position]
        self._left, self._right = sides_of(query, select, position)

    def warnings(self) -> Iterator[Remark]:
        if not self._left.keys:
            return
        is_first = True
        for own, other, kept_by in ((self._left, self._right, "LEFT"), (self._right, self._left, "RIGHT")):
            # An area that the data does not mention is no loss.
            if (own.is_lookup and not other.is_lookup) or self._is_a_selection(other) or not unmatched(own, other).lost:
                continue
            keys = unmatched(own, other)
            left, right = (lor_edition(unmatched(*pair).examples) for pair in permutations((self._left, self._right)))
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
                keys=", ".join(map(written_out, own.keys)),
                other=other.label,
                examples=listed(keys.examples[:4]),
                fate="kept" if is_kept else "dropped",
                cause=cause,
            )
            # A row without a key is lost to no mistake of the query.
            has_no_key = all(EMPTY in example for example in keys.examples)
            is_harmless = is_expected or has_no_key or self._is_shifted()
            is_harmless = is_harmless or (not unmatched(other, own).lost and self._is_only_looked_up(own, other))
            yield replace(remark, weight=Weight.NOTE) if is_harmless else remark
            is_first = False

    def _minds_nulls(self) -> bool:
        """Who asks for nulls, fills them or counts the partners expects rows that have none."""
        counts = (count for count in self._select.find_all(exp.Count) if count.find(exp.Column))
        is_counted = any(counts) or any(side.taken_later("count") for side in (self._left, self._right))
        return self._select.find(exp.Coalesce, exp.Is) is not None or is_counted

    def _is_only_looked_up(self, own: Side, other: Side) -> bool:
        """A list of which the query adds up nothing may well have rows that nobody refers to."""
        totals = (node for node in aggregates_of(self._select) if isinstance(node, exp.Sum | exp.Avg | exp.Count))
        columns = [column for node in totals for column in node.find_all(exp.Column)]
        is_listed = own is self._left and self._join.side == "LEFT"
        if is_listed or any(map(own.has, columns)) or own.taken_later(*_TOTALS) or not has_each_key_once(own):
            return False
        return bool(columns) or other.taken_later(*_TOTALS) or not has_each_key_once(other)

    def _is_shifted(self) -> bool:
        """Who sets each year beside the one before expects the first and the last to stand alone."""
        first, joined, on = self._select.args["from_"].this, self._join.this, self._join.args.get("on")
        return bool(joined.this == first.this and on and on.find(exp.Add, exp.Sub))

    def _is_a_selection(self, side: Side) -> bool:
        """Who joins the top five is not surprised to lose the rest."""
        joined = self._join.this if side is self._right else self._select.args["from_"].this
        tables = {common.alias.lower(): common for common in self._select.root().find_all(exp.CTE)}
        is_cut = (tables.get(joined.name.lower()) or joined).find(exp.Limit, exp.Having, exp.Qualify) is not None
        return is_cut or side.picks_its_keys


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.written.find_all(exp.Select):
        for position, join in enumerate(select.args.get("joins") or ()):
            # The first two ask which rows have a partner, and the last has no keys.
            is_by_keys = join.kind not in ("ANTI", "SEMI") and join.method != "ASOF"
            if is_by_keys and isinstance(join.this, exp.Table | exp.Subquery):
                yield from _JoinCheck(query, select, position).warnings()
