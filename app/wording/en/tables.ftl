unknown-form = The file has a form that this server cannot read.
status-browser = opening the publisher's page in the browser
page-revealed-no-file = Opened in a browser, it revealed no file, which may have been removed.
status-downloading = downloading from { $host }
link-gives-part = The link answered HTTP { $status } in place of the whole file.
service-may-be-down = { $cause } The service may be in maintenance, or have moved.
status-stacking = stacking layers
count-is-capped = The service stops counting: the layer has at least { $count } features, perhaps far more.
status-layer = fetching the layer
area-layer-lacks-key = The layer of areas lacks their keys.
area-layer-unavailable = The outlines of the { $areas } could not be loaded. { $cause }
status-areas = preparing the { $areas }
areas-still-loading = The area layers are still loading.
not-located = The district and planning area of each row are missing for now; try again in a minute. { $cause }
status-locating = finding each row's district
named-resource = "{ $name }" ({ $format })
wms-has-twin = It has map images only. The data behind them is in the dataset "{ $title }".
wms-only-pictures = It has map images only.
dataset-offers = {""}
nothing-readable = The dataset has nothing that can be read as a table.
resource-is-wms = This is a map service, with no data.
no-such-resource = The dataset has no such file.
dataset-page = {""}
other-resource = { $label }
dataset-also-has = This dataset also has { $resources }.
one-of-several-files = This is { $label }, one of the dataset's { $count } files.
bbox-without-geometry = The table has no places, so it cannot be cut to an area.
no-feature-matches = No feature matches the filter. The service compares exactly, with values as it spells them.
stand-in = { $dead } could not be read, so { $label }, of the same name, stands in. { $cause }
resource-tried = {""}
status-reading = reading the file
value-of-wrong-type = "{ $name }" is of type { $type }, such as { $example }; "{ $value }" is not.
value-type = { $type }
nearest-values = The nearest values are { $values }.
no-row-has-value = No row has "{ $name }" = "{ $value }". { $advice }
geojson-needs-geometry = GeoJSON is for places, and this table has no geometry. Choose another format.
too-large-for-excel = Excel holds { $rows } rows, and { $characters } characters in a cell. Choose CSV.
outlines-left-out = The outlines are too long for Excel's cells and were left out; GeoJSON has them.
link-expired = This link has expired. Ask for the file again to get a new one.
link-not-valid = This link is not valid. Check that it was copied whole, or ask for the file again.
totals-are-marked = Total rows are kept and marked in is_total. Leave them out before summing or ranking.
one-page-of-layer = This is one page of the layer, and types go by it. Queries and downloads load all of it.
count-for-larger-box = The count is for a slightly larger area than was asked for.
figures-without-totals =
    The figures leave out { $count ->
        [one] 1 total row
       *[other] { $count } total rows
    }.
binary-by-link-only = { $format } is binary and comes by link only.
inline-file-cut = The file has only the first { $count } of { $total } rows. The link has them all.
status-writing = writing the file
