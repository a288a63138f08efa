"""What a file is, going by its bytes."""

import html
import re

import chardet

from app.core.failures import Failure, NoData, Unreadable
from app.core.messages import say
from app.core.spelling import shorten

_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\x1f\x8b": "gzip",
    b"\xd0\xcf\x11\xe0": "xls",
    b"SQLite format 3\0": "gpkg",
}
FOREIGN_SIGNATURES = {
    b"%PDF": say("document", format="PDF"),
    b"\x89PNG": say("image", format="PNG"),
    b"\xff\xd8\xff": say("image", format="JPEG"),
    b"GIF8": say("image", format="GIF"),
    b"II*\0": say("image", format="TIFF"),
    b"MM\0*": say("image", format="TIFF"),
    b"7z\xbc\xaf": say("archive", format="7-Zip"),
    b"Rar!": say("archive", format="RAR"),
    b"PAR1": say("other-file", format="Parquet"),
    b"{\\rtf": say("document", format="RTF"),
    b"\0\0\x27\x0a": say("part-of-shapefile"),
}
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp850"]
_HTML = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|(?:html|head|body|title|meta|script|h1|div|p|br|table|style)[\s>/])",
    re.I | re.S,
)
_PART_OF_A_SITE = re.compile(rb"<(?:script|nav|form|iframe|input|img|header|footer|main)[\s>]", re.I)
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:[\[\]{"]|[-\d.]+\s*[,\]]|null|true|false)')


def encoding_of(data: bytes) -> str:
    # Old programs pad the end of a text file.
    text = data.rstrip(b"\0\x1a") if data.endswith((b"\0\0", b"\x1a")) else data
    found = chardet.detect(text, include_encodings=_ENCODINGS, max_bytes=len(text) + 1, compat_names=False)
    if found["encoding"] is None:
        raise Unreadable("binary-file")
    return found["encoding"]


def decoded(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")


def _opening(data: bytes) -> str:
    """Enough of the start to recognise markup by: its ASCII characters."""
    return data[:4096].replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def _is_exported_table(data: bytes) -> bool:
    """HTML with a table of some rows and nothing of a web site: what many programs save as ".xls"."""
    start = data[:200_000].replace(b"\0", b"").lower()
    if b"schemas-microsoft-com:office:excel" in start:
        return b"<table" in start
    before, _, table = start.partition(b"<table")
    rows, cells = table.count(b"<tr"), len(re.findall(rb"<t[dh][\s>]", table))
    has_links = b"<a " in before or (b"<a " in table.rpartition(b"</table")[2][:2_000] and b"</table" in table)
    has_figures = re.search(rb">[\s\d.,-]*\d[^<>]{0,8}</", table)
    return rows > 2 and cells > rows and bool(has_figures) and not has_links and not _PART_OF_A_SITE.search(start)


def is_web_page(data: bytes) -> bool:
    return bool(_HTML.match(_opening(data))) and not _is_exported_table(data)


def page_title(data: bytes) -> str:
    found = re.search(rb"<title[^<>]*>([^<]*)", data[:200_000], re.I)
    return shorten(" ".join(html.unescape(decoded(found[1])).split()), 150) if found else ""


def kind_of(data: bytes) -> str:
    """One of zip, gzip, tar, xls, gpkg, html, html table, xml, json, text, empty; or raises for what holds no table."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    for signature, description in FOREIGN_SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable("not-a-table", what=description)
    if data[257:262] == b"ustar":
        return "tar"
    opening = _opening(data)
    if not opening and not data.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        return "empty"
    if _HTML.match(opening):
        return "html table" if _is_exported_table(data) else "html"
    if re.match(r"<[?!]|<[A-Za-z_][\w:.-]*(\s[^<>]*)?(/?>\s*(<|$)|$)", opening):
        return "xml"
    # Also below a stray first line, so that it is refused as JSON and not misread as CSV.
    return "json" if _JSON.match(opening) or re.match(r"(?://|#|```).*\n\s*[\[{]\s*[\"{\[]", opening) else "text"


def first_lines(data: bytes) -> str:
    """The start of a file, if it is text."""
    start = data[:1500].rpartition(b"\n")[0] or data[:300]
    if re.search(rb"[\0-\x08\x0e-\x1f]", start) or start.startswith(tuple(FOREIGN_SIGNATURES)):
        return ""
    return "\n".join(shorten(line, 200) for line in decoded(start).splitlines()[:5])


def no_data(data: bytes) -> Failure:
    if kind_of(data) == "empty":
        return NoData("link-gives-nothing")
    title = page_title(data)
    return NoData("link-gives-titled-page", title=title) if title else NoData("link-gives-page")
