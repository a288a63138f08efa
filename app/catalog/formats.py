"""The portal's many spellings of formats, and which of them can be read here."""

import re

# Best first: this is the order in which a dataset's resources are tried.
READABLE = (
    "CSV",
    "XLSX",
    "XLS",
    "ODS",
    "WFS",
    "GeoJSON",
    "JSON",
    "GPKG",
    "SHP",
    "GTFS",
    "KML",
    "GML",
    "GPX",
    "ZIP",
    "XML",
    "TXT",
)
UNKNOWN = "unknown"

_SPELLINGS = {name.lower(): name for name in (*READABLE, "PDF", "HTML", "WMS", "RSS", "Atom")} | {
    "tsv": "CSV",
    "xlxs": "XLSX",
    "xslx": "XLSX",
    "xlsm": "XLSX",
    "excel": "XLSX",
    "gjson": "GeoJSON",
    "jsonl": "JSON",
    "ndjson": "JSON",
    "geopackage": "GPKG",
    "shape": "SHP",
    "shapefile": "SHP",
    "kmz": "KML",
    "gz": "ZIP",
    "gzip": "ZIP",
    "tar": "ZIP",
    "tgz": "ZIP",
    "text": "TXT",
    "htm": "HTML",
    "webseite": "HTML",
    "jrss": "RSS",
}
_WRAPPERS = ("ZIP", "TXT", "XML")


def _format_in_url(url: str) -> str:
    if service := re.search(r"service=(wfs|wms)\b|/(wfs|wms|atom(?=/$))/", url.lower()):
        return _SPELLINGS[service[1] or service[2]]
    suffix = re.search(r"\.(\w+)$", re.split(r"[?#]", url.lower())[0])
    return _SPELLINGS.get(suffix[1], UNKNOWN) if suffix else UNKNOWN


def _format_in_label(label: str) -> str:
    words = re.findall(r"[a-z0-9]+", label.lower())
    if packed := re.fullmatch(r"zip:\s*(\w+)", label.lower()):
        return _SPELLINGS.get(packed[1], packed[1].upper())
    if known := [_SPELLINGS[word] for word in words if word in _SPELLINGS]:
        return min(known, key=lambda name: name in _WRAPPERS)
    return " ".join(words).upper()[:20]


def format_name(label: str | None, url: str = "") -> str:
    """One spelling for a declared format. With no label, or "HTML" on a link to a file of data, the URL tells."""
    declared, linked = _format_in_label(label or ""), _format_in_url(url)
    is_mislabelled = declared == "HTML" and linked in READABLE and linked != "WFS"
    return linked if is_mislabelled or not declared else declared
