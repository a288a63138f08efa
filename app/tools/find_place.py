from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Reply
from app.places.place import Fit
from app.service.places import PlaceLimit, PlaceName, find_places
from app.service.services import Services

_COLUMNS = ("place", "kind", "lon", "lat", "bezirk_id", "plr_id", "match")
_MATCHES = {
    Fit.OTHER_LETTER: "other letter",
    Fit.ONE_SLIP: "similar name",
    Fit.TWO_SLIPS: "similar name",
    Fit.PART_OF_NAME: "part of the name",
    Fit.OTHER_NUMBER: "other number",
    Fit.ELSEWHERE: "elsewhere",
}
_USE = "In query_data, place('…') is the geometry of a name in the first column: ST_DWithin(geom, place('…'), 500)."
_SOURCES = "**Source**: Geoportal Berlin (addresses and areas), VBB (stations)"


async def find_place(services: Services, query: PlaceName, limit: PlaceLimit = 5) -> Reply:
    """Find an address, street, square, station, district, Ortsteil, postcode or LOR area in Berlin: its coordinates and
    area keys, best first. For "near here" questions, query_data takes place('Sonnenallee 100') directly."""
    found = await find_places(services, query, limit)
    rows = [
        (p.label, p.kind.value, round(p.lon, 6), round(p.lat, 6), p.bezirk_id, p.plr_id, _MATCHES.get(p.fit, "exact"))
        for p in found.places
    ]
    text = md.blocks(md.warnings(found.remarks), md.table(_COLUMNS, rows), md.lines(_USE, _SOURCES))
    return Reply(text, remarks=list(found.remarks))
