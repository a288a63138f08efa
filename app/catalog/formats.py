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

_SPELLINGS = {name.lower(): name for name in (*READABLE, "PDF", "HTML", "WMS", "RSS")} | {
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
    "atom": "RSS",
}
_WRAPPERS = ("ZIP", "TXT", "XML")


def format_name(label: str | None, url: str = "") -> str:
    """One spelling for a declared format. With no label, the URL may tell."""
    words = re.findall(r"[a-z0-9]+", (label or "").lower())
    known = [_SPELLINGS[word] for word in words if word in _SPELLINGS]
    if packed := re.fullmatch(r"zip:\s*(\w+)", (label or "").lower()):
        return _SPELLINGS.get(packed[1], packed[1].upper())
    if known:
        return min(known, key=lambda name: name in _WRAPPERS)
    if words:
        return " ".join(words).upper()[:20]
    if service := re.search(r"service=(wfs|wms)\b|/(wfs|wms)/", url.lower()):
        return (service[1] or service[2]).upper()
    suffix = re.search(r"\.(\w+)$", re.split(r"[?#]", url.lower())[0])
    return _SPELLINGS.get(suffix[1], UNKNOWN) if suffix else UNKNOWN
