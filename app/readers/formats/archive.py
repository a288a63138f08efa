"""ZIP, tar and gzip, unpacked in memory and under a cap."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from app.core.failures import TooLarge, Unreadable
from app.core.messages import Message, listed, say
from app.readers.choice import choose
from app.readers.formats.delimited import check_packed_size
from app.readers.formats.gdal import SHAPEFILE_PARTS, read_shapefile
from app.readers.formats.sheet_sizes import within_limits
from app.readers.formats.workbook import read_workbook
from app.readers.parsed import Parsed, Part, ReadOptions

ReadMember = Callable[[bytes, str | None], Parsed]

_DATA_SUFFIXES = {
    ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".geojson", ".gjson", ".xml", ".gml",
    ".kml", ".kmz", ".gpx", ".gpkg", ".shp", ".zip", ".gz", ".tar", "",
}  # fmt: skip
# More often a description that came with the data than the data.
_SECOND_CHOICE = {".txt", ".xml", ""}


@dataclass(frozen=True)
class _Member:
    size: int
    read: Callable[[], bytes]


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise Unreadable("archive-damaged", exception=str(error)[:100]) from None


def _chunks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(stream.read, 1 << 22), b"")


def _size(size: int) -> Message:
    if size >= 100_000:
        return say("size-in-bytes", amount=round(size / 1e6, 1), unit="MB")
    return say("size-in-bytes", amount=max(1, round(size / 1e3)), unit="kB")


def _read_members(
    members: dict[str, _Member], table: str | None, options: ReadOptions, read_member: ReadMember
) -> Parsed:
    if len(members) > options.max_archive_members:
        raise TooLarge("archive-too-many-members", most=options.max_archive_members)
    paths = {name: PurePosixPath(name.lower()) for name in members if not PurePosixPath(name).name.startswith(".")}
    is_gtfs = {"stops.txt", "trips.txt"} <= {path.name for path in paths.values()}

    def unpacked(name: str) -> bytes:
        options.check_unpacked(members[name].size)
        with _unpacking():
            return members[name].read()

    def read(name: str, inner: str | None) -> Parsed:
        if paths[name].suffix != ".shp":
            return read_member(unpacked(name), inner)
        siblings = {
            path.suffix: other for other, path in paths.items() if path.with_suffix("") == paths[name].with_suffix("")
        }
        return read_shapefile(
            {suffix: unpacked(siblings[suffix]) for suffix in SHAPEFILE_PARTS if suffix in siblings}, options
        )

    def weight(name: str) -> float:
        # The timetable itself is the largest part of a GTFS feed, and says nothing without the others.
        lesser = paths[name].name != "stops.txt" if is_gtfs else paths[name].suffix in _SECOND_CHOICE
        return members[name].size / (1e9 if lesser else 1)

    names = [
        name for name, path in paths.items() if path.suffix in _DATA_SUFFIXES and not path.name.endswith(".shp.xml")
    ]
    if not names:
        raise Unreadable("archive-without-table", names=listed(members)) if members else Unreadable("no-table-in-file")
    return choose([Part(name, _size(members[name].size), weight(name), partial(read, name)) for name in names], table)


def read_zip(data: bytes, table: str | None, options: ReadOptions, read_member: ReadMember) -> Parsed:
    with _unpacking():
        archive = zipfile.ZipFile(io.BytesIO(data))

    def unpack(info: zipfile.ZipInfo) -> bytes:
        if info.file_size > options.max_cells:
            with archive.open(info) as member:
                check_packed_size(_chunks(member), options)
        # Reading no more than the declared size keeps a member that lies about it from filling the memory.
        with archive.open(info) as member:
            return member.read(info.file_size + 1)

    with archive:
        members = {i.filename: _Member(i.file_size, partial(unpack, i)) for i in archive.infolist() if not i.is_dir()}
        if members.keys() & {"word/document.xml", "ppt/presentation.xml"}:
            raise Unreadable("not-a-table", what=say("office-document"))
        is_ods = {"mimetype", "content.xml"} <= members.keys()
        if not is_ods and not members.keys() & {"xl/workbook.xml", "xl/workbook.bin"}:
            return _read_members(members, table, options, read_member)
        options.check_unpacked(sum(member.size for member in members.values()))
        with _unpacking():
            data = within_limits(data, options)
    return read_workbook(data, table, options, "ODS" if is_ods else "XLSX")


def read_tar(data: bytes, table: str | None, options: ReadOptions, read_member: ReadMember) -> Parsed:
    with _unpacking(), tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        files = [info for info in archive if info.isfile() and not info.issparse()]

    def unpack(info: tarfile.TarInfo) -> bytes:
        return data[info.offset_data : info.offset_data + info.size]

    members = {info.name.removeprefix("./"): _Member(info.size, partial(unpack, info)) for info in files}
    return _read_members(members, table, options, read_member)


def gunzip(data: bytes, options: ReadOptions) -> bytes:
    with _unpacking(), gzip.open(io.BytesIO(data)) as stream:
        # Counted first and kept later, so that a bomb is refused without being held.
        size = 0
        for chunk in _chunks(stream):
            size += len(chunk)
            options.check_unpacked(size)
        if size > options.max_cells:
            stream.seek(0)
            check_packed_size(_chunks(stream), options)
        stream.seek(0)
        return stream.read()
