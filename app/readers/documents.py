"""The text that explains data: PDFs, a workbook's legend and method sheets, and the like within an archive."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath

from app.core.failures import Unreadable
from app.core.spelling import fold
from app.readers.formats.sniff import decoded, kind_of
from app.readers.parsed import ReadOptions

_EXPLAINS = re.compile(
    r"erlauter|erklar|legende|hinweis|metadat|beschreibung|vorbemerk|glossar|method|definition|dokumentation|qualitat"
    r"|merkmale|variablen|codebook|read ?me|lies ?mich|disclaimer|^info(s|rmationen)?$|^notes$|^schlussel$"
)
_MOST_PAGES = 300
_MOST_MEMBERS = 10


@dataclass(frozen=True)
class Document:
    name: str
    """Of the sheet or member; empty for a file that is one document."""
    text: str


def explains(name: str) -> bool:
    return bool(_EXPLAINS.search(fold(PurePosixPath(name).stem)))


def _pdf_text(data: bytes) -> str:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > _MOST_PAGES:
                raise Unreadable("pdf-too-long", count=len(pdf), most=_MOST_PAGES)
            pages = [page.get_textpage().get_text_bounded() for page in pdf]
    except pypdfium2.PdfiumError:
        raise Unreadable("pdf-damaged") from None
    # PDFium marks a hyphen at the end of a line.
    text = "\n".join(pages).replace("\x02", "").replace("\ufffe", "")
    if not text.strip():
        raise Unreadable("pdf-without-text")
    return text


def _sheets(data: bytes, options: ReadOptions, all_explain: bool) -> list[Document]:
    from app.readers.formats.workbook import sheet_texts

    sheets = sheet_texts(data, options, lambda name: all_explain or explains(name))
    return [Document(name, "\n".join(" · ".join(row) for row in rows)) for name, rows in sheets.items() if rows]


def _members(archive: zipfile.ZipFile, options: ReadOptions) -> list[Document]:
    def is_document(name: str) -> bool:
        return name.lower().endswith(".pdf") or (explains(name) and name.lower().endswith((".txt", ".md", ".csv")))

    found = []
    for member in [member for member in archive.infolist() if is_document(member.filename)][:_MOST_MEMBERS]:
        options.check_unpacked(member.file_size)
        with archive.open(member) as opened:
            documents = read_documents(opened.read(member.file_size), options, is_documentation=True)
        found += [Document(member.filename, document.text) for document in documents]
    return found


def read_documents(data: bytes, options: ReadOptions, is_documentation: bool) -> list[Document]:
    """Of a file that is documentation, all its text; of a file of data, the parts that explain it."""
    if data.startswith(b"%PDF"):
        return [Document("", _pdf_text(data))]
    kind = kind_of(data)
    if kind == "zip":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {"xl/workbook.xml", "mimetype"} & set(archive.namelist()):
                return _members(archive, options)
            options.check_unpacked(sum(member.file_size for member in archive.infolist()))
    if kind in ("zip", "xls"):
        return _sheets(data, options, is_documentation)
    return [Document("", decoded(data))] if is_documentation and kind == "text" else []
