"""IN and EXISTS are meant to leave rows out, but not because the two sides spell their keys differently.

Wrong: WHERE old.key IN (SELECT key FROM new), across the LOR reform. Right: keys of one kind and edition.
"""

from collections.abc import Iterator

from app.berlin.lor import lor_edition
from app.core.messages import say, sentences
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection
from app.sql.audit.semi_joins import compared_keys, keys_of

# Below this share, the few keys that match do so by chance.
_CHANCE_SHARE = 0.05


def check(query: Inspection) -> Iterator[Remark]:
    for sides in compared_keys(query):
        outer, inner = (keys_of(query, side) for side in sides)
        if not outer or not inner or not outer[1] or not inner[1]:
            continue
        (own, keys), (other, partners) = outer, inner
        if any(origin.column and origin.column.type.is_numeric for origin in (own, other)):
            keys, partners = ({key.lstrip("0").removesuffix(".0") for key in side} for side in (keys, partners))
        matched = len(keys & partners)
        editions = lor_edition(keys), lor_edition(partners)
        differ = all(editions) and editions[0] != editions[1]
        if matched == 0 or (differ and matched < _CHANCE_SHARE * len(keys)):
            cause = (
                say("editions-differ", left=own.table, right=other.table, edition=str(editions[0])) if differ else None
            )
            yield warning(
                "keys-never-match",
                matched=matched,
                count=len(keys),
                own=own.table,
                other=other.table,
                example=min(keys),
                partner=min(partners),
                cause=sentences(cause),
            )
