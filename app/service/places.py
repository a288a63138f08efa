"""Finds places by name, for whoever asks and for place('…') in a query."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import sqlglot
from pydantic import Field
from sqlglot import TokenType

from app.core.failures import Invalid, NotFound
from app.core.messages import Listing, listed, say
from app.core.remarks import Remark, Weight, warning
from app.places.finder import MOST_CANDIDATES, Lookup
from app.places.place import Kind, Place
from app.service.services import Services

_LONGEST_NAME = 200
_MOST_IN_A_QUERY = 10
PlaceName = Annotated[
    str,
    Field(
        min_length=1,
        max_length=_LONGEST_NAME,
        description='An address, street, square, station or area, such as "Sonnenallee 100" or "Gartenstr. 1, 12557".',
    ),
]
PlaceLimit = Annotated[int, Field(ge=1, le=MOST_CANDIDATES, description="How many candidates to show.")]


async def find_places(services: Services, query: PlaceName, limit: PlaceLimit = 5) -> Lookup:
    lookup = await services.places.look_up(query)
    if not lookup.places:
        raise NotFound("no-such-place", name=query)
    remarks = list(lookup.remarks)
    if len(lookup.best) > 1:
        remarks.append(warning("several-places", name=query, places=_labels(lookup.best)))
    elif not lookup.best:
        remarks.append(warning("no-such-place", name=query))
    return replace(lookup, places=lookup.places[:limit], remarks=remarks)


def _labels(places: Sequence[Place]) -> Listing:
    return listed((place.label for place in places), 12)


def names_in(sql: str) -> list[str]:
    """The text in each place('…'). A query that cannot be read is refused later, with its cause."""
    if not re.search(r"\bplace\b", sql, re.I):
        return []
    try:
        tokens = sqlglot.tokenize(sql, "duckdb")
    except sqlglot.errors.TokenError:
        return []
    shape = (TokenType.L_PAREN, TokenType.STRING, TokenType.R_PAREN)
    calls = (
        tokens[at + 2].text
        for at, token in enumerate(tokens)
        if token.text.lower() == "place" and tuple(after.token_type for after in tokens[at + 1 : at + 4]) == shape
    )
    names = list(dict.fromkeys(calls))
    if len(names) > _MOST_IN_A_QUERY or any(len(name) > _LONGEST_NAME for name in names):
        raise Invalid("too-many-places", most=_MOST_IN_A_QUERY, characters=_LONGEST_NAME)
    return names


async def the_place(services: Services, name: str) -> tuple[Place, list[Remark]]:
    """The one place that a name means, and remarks that say which that is."""
    lookup = await services.places.look_up(name)
    if not lookup.best:
        near = say("did-you-mean", names=_labels(lookup.places[:4])) if lookup.places else None
        raise NotFound("no-such-place", name=name).adding(near)
    if len(lookup.best) > 1:
        raise Invalid("several-places", name=name, places=_labels(lookup.best))
    (place,) = lookup.best
    shape = "street" if place.kind is Kind.STREET else "point" if place.kind.is_point else "area"
    taken = say("place-taken", name=name, label=place.label, shape=shape)
    remark = Remark(taken, Weight.NOTE) if place.fit.is_sure else warning("place-guessed", taken=taken)
    return place, [*lookup.remarks, remark]
