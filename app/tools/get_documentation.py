from typing import Annotated

from pydantic import Field

from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.service.documentation import Passage, read_documentation
from app.service.services import Services
from app.tables.address import DatasetId
from app.tables.resources import label
from app.tools.replies.provenance import credit, title
from app.wording import word

_FRAME_CHARS = 4_000


def _quoted(passage: Passage) -> list[tuple[str, bool]]:
    """Each line, and whether it is of the text and not its heading."""
    name = " ".join(filter(None, (word(label(passage.resource)), passage.part and f'› "{shorten(passage.part, 100)}"')))
    return [(f"\n## {md.escape(name)}", False), *((f"> {md.escape(line)}", True) for line in passage.lines)]


async def get_documentation(
    services: Services,
    dataset_id: DatasetId,
    resource_id: Annotated[
        str | None, Field(max_length=200, description="Only this resource. Default: all that explain.")
    ] = None,
    find: Annotated[
        str | None, Field(max_length=200, description='Keep only passages with these words, such as "UKATEGORIE".')
    ] = None,
    offset: Annotated[int, Field(ge=0, description="Lines to skip, for the next page.")] = 0,
) -> str:
    """Read the text that explains a dataset: its PDFs, its workbook's legend and method sheets, and its WFS attribute
    labels. Use it before you guess what a column or a code means."""
    budget = services.settings.max_reply_chars - _FRAME_CHARS
    found = await read_documentation(services, dataset_id, resource_id, find, offset)
    quoted = [line for passage in found.passages for line in _quoted(passage)]
    text = md.fitting((line for line, _ in quoted), budget)
    end = offset + sum(is_text for _, is_text in quoted[: len(text)])
    following = md.call("get_documentation", dataset_id=dataset_id, resource_id=resource_id, find=find, offset=end)
    span = f"Lines {offset + 1:,} to {end:,} of {found.lines:,}." if text else f"No text at offset {offset:,}."
    return md.blocks(
        md.lines(f"# {title(found.dataset)}", f"**Source**: {credit(found.dataset)}"),
        md.lines(*text).strip(),
        span if offset or end < found.lines else "",
        md.notes(found.remarks, 2_000),
        md.next_steps(f"More: {following}") if end < found.lines else "",
    )
