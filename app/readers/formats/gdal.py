"""Shapefiles and GeoPackages, the two formats left to GDAL."""

import os
import struct
import warnings
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import shapely

from app.core.failures import Unreadable
from app.core.messages import say
from app.readers.assembly import finish
from app.readers.choice import choose
from app.readers.formats.features import Features, feature_table
from app.readers.formats.records import record_cells
from app.readers.formats.sniff import encoding_of
from app.readers.parsed import Observations, Parsed, Part, ReadOptions
from app.readers.types.numbers import Notation

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj")
_SHAPEFILE_SIGNATURE = b"\0\0\x27\x0a"
# GDAL picks a driver by content, and these open other files or URLs.
_REACHING_DRIVERS = (
    "OGR_VRT,VRT,GDALG,WFS,OAPIF,OGCAPI,HTTP,CSW,EEDA,Elasticsearch,Carto,AmigoCloud,PLSCENES,NGW,ADBC,GPSBabel,"
    "GML,LIBKML,KML,SQLite,AIVector"
)


@cache
def _pyogrio() -> Any:
    os.environ["GDAL_SKIP"] = _REACHING_DRIVERS
    import pyogrio
    import pyogrio.raw

    return pyogrio


def _read_layer(path: Path, options: ReadOptions, layer: str | None = None, encoding: str | None = None) -> Parsed:
    pyogrio = _pyogrio()
    info = pyogrio.read_info(path, layer=layer, encoding=encoding)
    options.check_size(info["features"], len(info["fields"]))
    meta, ids, geometries, columns = pyogrio.raw.read(
        path, layer=layer, encoding=encoding, return_fids=True, datetime_as_string=True
    )
    values = [[None if isinstance(value, bytes) else value for value in column.tolist()] for column in columns]
    records = [dict(zip(meta["fields"], row, strict=True)) for row in zip(*values, strict=True)] or [{}] * len(ids)
    if geometries is None:
        return finish(record_cells(records, options), Notation("."), options, Observations())
    shapes = np.asarray(shapely.from_wkb(geometries, on_invalid="fix"))
    return feature_table(Features(records, shapes, ids.tolist() if layer else [None] * len(ids), meta["crs"]), options)


class _Scratch(TemporaryDirectory[str]):
    """A folder that holds nothing but the file, under our own name; GDAL's complaints become ours."""

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        super().__exit__(kind, error, traceback)
        errors = _pyogrio().errors
        if isinstance(error, errors.DataSourceError | errors.DataLayerError | UnicodeDecodeError):
            raise Unreadable("geodata-damaged", exception=str(error).replace(self.name, "")[:200]) from None


def read_shapefile(files: Mapping[str, bytes], options: ReadOptions) -> Parsed:
    """`files` holds the parts of one Shapefile, by suffix."""
    if not files[".shp"].startswith(_SHAPEFILE_SIGNATURE) or ".shx" not in files or len(files.get(".dbf", b"")) < 32:
        raise Unreadable("shapefile-damaged")
    # The .cpg part is often missing or names no real code page, so the text itself is asked.
    (header_length,) = struct.unpack_from("<H", files[".dbf"], 8)
    text = b" ".join(files[".dbf"][header_length:].replace(b"\0", b" ").rstrip(b"\x1a").split())
    encoding = encoding_of(text or b" ")
    with _Scratch() as folder, warnings.catch_warnings(action="ignore"):
        for suffix, data in files.items():
            Path(folder, f"layer{suffix}").write_bytes(data)
        return _read_layer(Path(folder, "layer.shp"), options, encoding=encoding).as_format("SHP")


def read_geopackage(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    if data[68:70] != b"GP":
        raise Unreadable("sqlite-no-geopackage")
    with _Scratch() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "layers.gpkg")
        path.write_bytes(data)

        def read(layer: str, _inner: str | None) -> Parsed:
            return _read_layer(path, options, layer)

        parts = []
        for name, geometry in _pyogrio().list_layers(path):
            count = _pyogrio().read_info(path, layer=name, force_feature_count=True)["features"]
            parts.append(
                Part(
                    name, say("size-in-features", count=count), count if geometry else count / 1e9, partial(read, name)
                )
            )
        return choose(parts, table).as_format("GPKG")
