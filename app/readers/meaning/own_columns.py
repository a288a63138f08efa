"""The columns that are made here, whose meaning needs no inference."""

from app.core.columns import AddsUp, Area, AreaKind, Column, Edition, Role, ValueType
from app.core.messages import say
from app.core.table import IS_TOTAL, ROW_LEVEL, ROW_PARENT, TABLE_NAME

_TEXT, _NUMBER = ValueType.TEXT, ValueType.NUMBER

ROW_COLUMNS = (
    Column(IS_TOTAL, ValueType.BOOLEAN, Role.CATEGORY, description=say("about-is-total"), is_helper=True),
    Column(ROW_LEVEL, ValueType.INTEGER, Role.CATEGORY, description=say("about-row-level"), is_helper=True),
    Column(ROW_PARENT, _TEXT, Role.CATEGORY, description=say("about-row-parent"), is_helper=True),
    Column(TABLE_NAME, _TEXT, Role.CATEGORY, say("label-table"), description=say("about-table-name")),
)
PLACE_COLUMNS = (
    Column("feature_id", _TEXT, Role.KEY, description=say("about-feature-id"), is_helper=True),
    Column("geometry_type", _TEXT, Role.CATEGORY, description=say("about-geometry-type"), is_helper=True),
    Column("geometry_coordinates", _TEXT, Role.COORDINATE, description=say("about-geometry"), is_helper=True),
    Column("lon", _NUMBER, Role.COORDINATE, description=say("about-lon"), is_helper=True),
    Column("lat", _NUMBER, Role.COORDINATE, description=say("about-lat"), is_helper=True),
    Column(
        "area_m2", _NUMBER, Role.MEASURE, say("label-area"), "m²", adds_up=AddsUp.STOCK, description=say("about-area")
    ),
    Column(
        "length_m",
        _NUMBER,
        Role.MEASURE,
        say("label-length"),
        "m",
        adds_up=AddsUp.STOCK,
        description=say("about-length"),
    ),
    Column(
        "geo_bezirk_id", _TEXT, Role.KEY, area=Area(AreaKind.BEZIRK), description=say("about-located"), is_helper=True
    ),
    Column(
        "geo_plr_id",
        _TEXT,
        Role.KEY,
        area=Area(AreaKind.PLANUNGSRAUM, Edition.LOR_2021),
        description=say("about-located"),
        is_helper=True,
    ),
)
