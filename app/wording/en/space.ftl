spatial-function-unknown = There is no spatial function { $name }. These exist: { $known }. Every geom is in one coordinate system already, lengths are metres and areas m².
advice-not-a-geometry = Spatial functions take geometries: a table's geom, ST_Point(lon, lat) or place('…').
not-a-geometry = A spatial function was given something that is no geometry.
not-a-point = ST_X and ST_Y take a point. For a line or an area, write ST_X(ST_Centroid(geom)).
point-not-in-degrees = ST_Point takes longitude and latitude in degrees, such as ST_Point(13.41, 52.52), and was given { $lon }, { $lat }. A table with coordinates has its points in geom.
place-needs-a-name = place() takes one name in single quotes, such as place('Sonnenallee 100'), and no column.
natural-join-with-geom = A NATURAL JOIN would also join on geom. Name the columns with USING (…).
shapes-repaired = { $count ->
    [one] One shape is invalid as published, such as an outline that crosses itself, and was
   *[other] { $count } shapes are invalid as published, such as outlines that cross themselves, and were
  } repaired for the spatial functions.
no-such-place = No address, street, square, station or area of Berlin is called "{ $name }".
several-places = "{ $name }" can be several places: { $places }. Name one of them.
too-many-places = A query can name up to { $most } places, of up to { $characters } characters each.
place-taken = "{ $name }" was taken as { $label }{ $shape ->
    [street] , which stands here as the points of its addresses, not as a line.
    [area] , with its whole outline.
   *[point] .
  }
place-guessed = No place has exactly this name. { $taken }
places-unavailable = { $source ->
    [addresses] Addresses and streets
    [stations] Stations
   *[areas] Some areas
  } cannot be searched now. { $cause }
places-not-searched = { $source ->
    [addresses] Addresses and streets
    [stations] Stations
   *[areas] Some areas
  } could not be searched now, so a place of this name may be missing.
crosswalk-estimates = Numbers that are converted between the Planungsräume until 2020 and those since 2021 are an estimate. resident_share follows where people lived in 2018: it is close for residents, and rough for anything else.
crosswalk-by-area = The residents by block are not available, so resident_share is only the share of the area, and a much rougher estimate. { $cause }
status-crosswalk = Comparing the two editions of the Planungsräume
