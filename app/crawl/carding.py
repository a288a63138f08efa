"""Worker jobs that make the card of a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from app.cache.files import CachedFile
from app.core.columns import AreaKind, Column, Role, ValueType
from app.core.messages import Text
from app.core.table import Sibling, TableInfo
from app.crawl.privacy import has_contact, is_about_people, is_personal
from app.readers.choice import is_front_matter
from app.readers.meaning.own_columns import PLACE_COLUMNS
from app.readers.parsed import ReadOptions
from app.search.cards import Card, ColumnCard, TableKind
from app.search.words import words
from app.tables.editions import date_of_table, yearly_tables
from app.tables.parquet import store_file

_SMALLEST_FIRST = (
    AreaKind.PLANUNGSRAUM,
    AreaKind.POSTCODE,
    AreaKind.BEZIRKSREGION,
    AreaKind.ORTSTEIL,
    AreaKind.PROGNOSERAUM,
    AreaKind.BEZIRK,
)
_WORKBOOKS = ("XLSX", "XLS", "ODS")
_MOST_ROWS, _MOST_COLUMNS, _MOST_VALUES_SEEN, _MOST_SIBLINGS = 200_000, 400, 5_000, 200
# Of a longer list, only the values that bring a new word are kept.
_SHORT_LIST = 100
_LONGEST_VALUE, _LONGEST_TEXT = 160, 300
_VALUE_CHARS_OF_A_CARD = 60_000
_HAS_A_WORD = r"\p{L}{3}"
# Links, paths, slugs and codes.
_IS_NO_LABEL = r"://|^www\.|^/|^\S*\d\S*\d\S*\d\S*$|^[a-z0-9]+([-_][a-z0-9]+){2,}$"


@dataclass(frozen=True)
class Origin:
    dataset_id: str
    resource_id: str
    is_main: bool


def _texts(text: Text) -> Iterator[str]:
    """Of a message of our own, the words that it was given."""
    if isinstance(text, str):
        yield text
    else:
        yield from (value for _, value in text.params if isinstance(value, str))


def _kind(info: TableInfo, name: str) -> TableKind:
    if re.search(r"\.[a-z]{3,7}$", name):
        return "file"
    return "layer" if info.format in ("WFS", "GPKG") else "sheet" if info.format in _WORKBOOKS else "table"


def _title(text: str) -> str:
    return "" if has_contact(text) else text[:_LONGEST_TEXT]


def _has_labels(column: Column) -> bool:
    """A column of keys may hold names or titles. Districts are in every other table, and tell nothing."""
    names_districts = column.area is not None and column.area.kind is AreaKind.BEZIRK
    return column.type is ValueType.TEXT and column.role in (Role.CATEGORY, Role.KEY) and not names_districts


def _commonest_values(cells: pl.Series) -> list[str]:
    counted = cells.drop_nulls().alias("value").to_frame().group_by("value", maintain_order=True).len()
    return counted.sort("len", descending=True, maintain_order=True)["value"].to_list()


def _labels(values: Sequence[str]) -> list[str]:
    seen = pl.Series(values[:_MOST_VALUES_SEEN], dtype=pl.String).str.replace_all(r"\s+", " ")
    is_label = seen.str.contains(_HAS_A_WORD) & ~seen.str.contains(_IS_NO_LABEL)
    if 2 * is_label.sum() < len(seen):
        return []
    return [
        value for value in seen.filter(is_label & (seen.str.len_chars() <= _LONGEST_VALUE)) if not is_personal(value)
    ]


def _telling(labels: list[str], budget: int) -> tuple[str, ...]:
    kept, said = [], set[str]()
    for label in labels:
        own = {word for word in words(label) if not word.isdigit()}
        if len(labels) <= _SHORT_LIST or not own <= said:
            if (budget := budget - len(label)) < 0:
                break
            kept.append(label)
            said |= own
    return tuple(kept)


def _column_cards(file: CachedFile, info: TableInfo) -> tuple[ColumnCard, ...]:
    made_here = {column.name for column in PLACE_COLUMNS} if "geometry_coordinates" in info.names else set()
    own = (column for column in info.columns if not column.is_helper and column.name not in made_here)
    columns = [column for column in own if not is_personal(column.name)][:_MOST_COLUMNS]
    labelled = [number for number, column in enumerate(info.columns) if column in columns and _has_labels(column)]
    frame = pl.read_parquet(file.read(), columns=labelled, n_rows=_MOST_ROWS) if labelled else pl.DataFrame()
    values = {cells.name: _commonest_values(cells.cast(pl.String)) for cells in frame}
    kept, budget = {}, _VALUE_CHARS_OF_A_CARD
    # Short lists first, since what they leave of their share goes to the long ones.
    for left, name in zip(range(len(values), 0, -1), sorted(values, key=lambda name: len(values[name])), strict=True):
        if not is_about_people(name, values[name], info.names):
            kept[name] = _telling(_labels(values[name]), budget // left)
            budget -= sum(map(len, kept[name]))

    def card(column: Column) -> ColumnCard:
        told = (column.label, column.description, *(meaning for _, meaning in column.codes))
        texts = dict.fromkeys(text[:_LONGEST_TEXT] for each in told for text in _texts(each) if not has_contact(text))
        descriptions = tuple(text for text in texts if text and text != column.name)
        return ColumnCard(column.name, descriptions, kept.get(column.name, ()), len(values.get(column.name, ())))

    return tuple(map(card, columns))


def content_tables(info: TableInfo) -> list[Sibling]:
    """The other tables of its file or service, without covers and legends."""
    others = (sibling for sibling in info.siblings if sibling.name != info.name)
    return [other for other in others if not any(map(is_front_matter, other.name.split("/")))][:_MOST_SIBLINGS]


def make_cards(file: CachedFile, info: TableInfo, origin: Origin, rows: int | None) -> list[Card]:
    """The table's card, then one with only a name and a title for each table beside it."""
    name = info.name if info.siblings else ""
    areas = {column.area.kind for column in info.columns if column.area and not column.is_helper}
    years = [year for table in yearly_tables(info) for year in date_of_table(table).years]
    bare = Card(origin.dataset_id, origin.resource_id, name, _kind(info, name))
    own = replace(
        bare,
        title=_title(info.title or next((other.title for other in info.siblings if other.name == name), "")),
        is_main=origin.is_main,
        rows=rows,
        period=info.period,
        area=next((kind for kind in _SMALLEST_FIRST if kind in areas), None),
        all_years=(min(years), max(years)) if years else None,
        columns=_column_cards(file, info),
    )
    beside = (
        replace(bare, table=t.name, kind=_kind(info, t.name), title=_title(t.title)) for t in content_tables(info)
    )
    return [own, *beside]


def read_cards(source: CachedFile, table: str | None, options: ReadOptions, origin: Origin, folder: Path) -> list[Card]:
    stored = store_file(source, table, options, folder)
    return make_cards(stored.file, stored.info, origin, stored.info.rows)
