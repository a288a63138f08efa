"""A search hit, and the lines that it shares with a dataset's details."""

from app.catalog.models import Dataset
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.search.access import Access, Availability
from app.service.search import Found
from app.tools.replies.provenance import title
from app.wording import word

_DESCRIPTION_CHARS = 170
_SERIES_CHARS = 600
# Most of a hit's text depends only on its series, and writing it costs more than finding it.
_WRITTEN: dict[str, tuple[list[Dataset], str, str]] = {}


def access_line(availability: Availability) -> str:
    return "" if availability.access is Access.UNTRIED else md.field("Access", word(availability.label))


def all_years_line(span: tuple[int, int] | None) -> str:
    return f"**All years**: add `years=[{span[0]}, {span[1]}]` to any tool that takes a table" if span else ""


def _describe(hit: Found) -> str:
    dataset, wfs_twin = hit.dataset, hit.wfs_twin
    twins = hit.same_title
    facts = (
        md.field("Publisher", shorten(dataset.author, 120)),
        md.field("Period", dataset.period),
        md.field("Formats", ", ".join(dataset.formats[:8])),
        md.field("Readable here", "yes" if hit.availability.access.can_answer else "no"),
    )

    def named(other: Dataset) -> str:
        return md.escape(other.name) + (" (does not open)" if other.id in hit.failing else "")

    years = md.within(
        (f"{other.period or other.modified} {named(other)}" for other in hit.other_years),
        _SERIES_CHARS,
        "(search with year)",
    )
    same = md.within(
        (f"{named(other)} ({md.escape(', '.join(other.formats[:3])) or 'no files'})" for other in twins),
        _SERIES_CHARS // 2,
        "twins",
    )
    return md.lines(
        md.field("ID", dataset.name),
        " · ".join(filter(None, facts)),
        access_line(hit.availability),
        md.field("Instead", hit.stand_in.name) if hit.stand_in else "",
        md.field("About", shorten(dataset.notes, _DESCRIPTION_CHARS)),
        f"**Other years**: {'; '.join(years)}" if years else "",
        all_years_line(hit.all_years),
        f"**Same title**: {'; '.join(same)}" if same else "",
        md.field("Its data as WFS", wfs_twin.name) if wfs_twin and wfs_twin not in twins else "",
    )


def _way_in(hit: Found) -> str:
    """Where it matched, and the call that opens it, unless its id is all that takes."""
    if not hit.inside and not hit.availability.resource_id:
        return ""
    inside, address = hit.inside, hit.address
    extent = word(inside.extent) if inside else ""
    return md.lines(
        md.field("Found in", word(inside.where) + (f" ({extent})" if extent else "")) if inside else "",
        f"**Open it**: {md.call('fetch_dataset_data', **address.arguments)}" if address else "",
    )


def entry(number: int, hit: Found) -> str:
    series, heading, body = _WRITTEN.get(hit.dataset.id, (None, "", ""))
    # The index makes a new list whenever it learns something of a member.
    if series is not hit.series:
        heading, body = title(hit.dataset), _describe(hit)
        _WRITTEN[hit.dataset.id] = hit.series, heading, body
    return md.lines(f"## {number}. {heading}\n**Match**: {hit.match}", body, _way_in(hit)) + "\n"
