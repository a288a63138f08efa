unknown-form = The file has a form that this server cannot read ({ $exception }).
status-layer = fetching { $layer }
area-layer-lacks-key = The layer { $layer } lacks the attribute { $attribute }.
area-layer-unavailable = The area layer { $name } could not be loaded. { $cause }
not-located = geo_bezirk_id and geo_plr_id are null for now; call again in a minute. { $cause }
wms-has-twin = A WMS serves map images only. The data behind it is dataset_id="{ $id }".
wms-only-pictures = A WMS serves map images only; search for the same title with format="WFS".
dataset-offers = It offers: { $links }.
resource-is-wms = The resource is a WMS, which serves map images and no data: { $url }
no-such-resource = The dataset has no resource "{ $id }". Its resources are: { $ids }.
dataset-page = The dataset's page is { $url }
other-resource = { $label }: resource_id="{ $id }"
one-of-several-files = This is { $label }, one of the dataset's { $count } files; get_dataset_details lists them.
bbox-without-geometry = The table has no geometry, so bbox cannot apply. Call again without it.
no-feature-matches = No feature matches where. The service compares exactly, with values as it spells them.
resource-tried = Resource { $id }, URL: { $url }
geojson-needs-geometry = GeoJSON needs the columns geometry_type and geometry_coordinates. Use format="csv" or "json".
too-large-for-excel = Excel holds { $rows } rows, and { $characters } characters in a cell. Use format="csv".
outlines-left-out = The outlines are too long for Excel's cells and were left out; format="geojson" has them.
totals-are-marked = Total rows are kept and marked: add WHERE NOT is_total before summing or ranking.
count-for-larger-box = The count is for a box a little larger than bbox.
binary-by-link-only = { $format } is binary and comes by link only. Use delivery="link", or format="csv".
inline-file-cut = The file below has only the first { $count } of { $total } rows. The link has them all.
one-of-several-layers = This is only the layer "{ $name }", one of { $count } that the dataset's title may mean; the others are { $others }. Name one as table. { $advice }
one-of-several-like-files = This is only the file { $label }, one of { $count } of its kind in the dataset; the others are { $others }. Name one; get_dataset_details lists them. { $advice }
one-of-several-tables = This is only the table "{ $name }", one of { $count } of its kind in the file; the others are { $others }. Name the one that you mean as table. { $advice }
