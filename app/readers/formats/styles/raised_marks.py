"""A footnote's digit that is raised by its font runs into the number before it: 2019¹ reads as 20191."""

import io
import re
import zipfile

from app.readers.formats.markup import Element, below, parse_xml

_SHARED_STRINGS = "xl/sharedStrings.xml"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RICH_TEXT = re.compile(rb"<si>\s*<r>.*?</si>", re.S)


def _is_raised(run: Element) -> bool:
    return any(alignment.get("val") == "superscript" for alignment in below(run, "vertAlign"))


def raised_marks(workbook: bytes) -> dict[str, str]:
    """For each text of an XLSX file that is a number with a raised mark, the same with the mark's own characters."""
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    strings = archive.read(_SHARED_STRINGS) if _SHARED_STRINGS in archive.namelist() else b""
    found = {}
    for xml in _RICH_TEXT.findall(strings) if b'"superscript"' in strings else ():
        runs = [(run.findtext("{*}t") or "", _is_raised(run)) for run in below(parse_xml(xml), "r")]
        number, mark = ("".join(text for text, is_raised in runs if is_raised == own) for own in (False, True))
        if mark and re.fullmatch(r"[-–+ ]*[0-9][0-9., /]*", number):
            found[number + mark] = number + mark.strip().translate(_RAISED)
    return found
