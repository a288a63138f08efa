table-too-large = The table has at least { $rows } rows and { $width } columns. This server reads up to { $most_columns } columns and { $most_cells } cells.
unpacks-too-large = The file unpacks to more than { $megabytes } MB, the most that this server reads.
own-column-renamed = The file's own column "{ $old }" is named { $columns } here.
only-one-table = There is no table "{ $name }": the file holds only one.
no-such-table = There is no table "{ $name }".
the-tables-are = The tables are { $names }.
stacked = Stacked { $names }; { $columns } tells them apart.
stacked-types-differ = { $columns }: the stacked tables have different types there, so it is text.
stacked-column-missing = { $columns }: missing in { $tables }, and empty in those rows.
no-table-in-file = The file holds no table.
link-gives-nothing = The link gives an empty file.
link-gives-titled-page = The link gives a web page titled "{ $title }" in place of data.
link-gives-page = The link gives a web page in place of data.
packed-too-often = The file is packed more than { $most } times over.
archive-damaged = The archive is damaged, encrypted or packed in an unusual way.
archive-too-many-members = The archive has more than { $most } members.
archive-without-table = The archive holds no table, only { $names }.
not-a-table = The file is { $what }, which this server cannot read as a table.
office-document = a Word or PowerPoint document
size-in-bytes = { $amount } { $unit }
size-of-grid = { $rows } × { $width }
size-empty = empty
size-hidden = { $size }, hidden
size-in-features =
    { $count ->
        [one] 1 feature
       *[other] { $count } features
    }
size-in-records =
    { $count ->
        [one] 1 record
       *[other] { $count } records
    }
quote-never-closed = The file has a quotation mark that is never closed; it may be cut off.
stray-quotes = The file has stray quotation marks, so rows may have run together in one cell, first in row { $row }. Sums may lack them.
stray-quotes-ignored = Stray quotation marks ran rows together, first in row { $row }; they were taken apart again.
more-pages-follow = The file says that it is one page of more, and holds only { $count } records. Counts and sums cover only these.
stacked-units-differ = { $columns }: the stacked tables have different units there ({ $units }). Filter on table_name or convert, before adding or comparing.
stacked-editions-differ = { $columns }: the stacked tables have keys of different LOR editions ({ $editions }), whose areas do not match. Compare them by Bezirk only.
no-unit-stated = none stated
in-tables = { $what } in { $tables }
uneven-rows =
    { $count ->
        [one] 1 row
       *[other] { $count } rows
    } with { $kind ->
        [more] more
       *[fewer] fewer
    } cells than the usual { $width }, first row { $first }: values there may be in the wrong columns.
binary-file = The file is binary, in no format that this server reads.
short-text = The file is a short text, not a table.
code-page = The text was taken to be in code page { $name }.
geodata-damaged = The geodata file is damaged.
shapefile-damaged = The Shapefile is damaged, or lacks its .shx or .dbf part.
sqlite-no-geopackage = The file is an SQLite database, but no GeoPackage.
arcs-straightened = Arcs were drawn straight between their points, so measures are approximate.
one-page-of-more = The file is one page of an answer with { $count } features.
invalid-json = The file is not valid JSON.
fewer-records-than-announced = The file announces { $announced } records, but holds only { $count }.
records-without-fields = The file's records have no fields.
json-without-records = The file is JSON, but holds no records.
kml-only-links = The KML file has no placemarks, only links to other files.
kml-without-placemarks = The KML file has no placemarks.
kml-links-not-read = The KML file links to other files, which were not read.
xml-entities = The XML file declares entities, which this server does not expand.
xml-value-too-large = The XML file has a single value of more than 10 MB.
invalid-xml = The file is not well-formed XML.
nested-too-deep = The file is nested more than { $most } levels deep, which no table is.
document = a { $format } document
image = a { $format } image
archive = a { $format } archive
other-file = a { $format } file
part-of-shapefile = one part of a Shapefile, without the others
workbook-damaged = The file is a damaged or protected workbook, or another Office document.
wms-description = the description of a WMS, a service of map images
map-service-description = the description of a map service
excel-2003-xml = an Excel 2003 XML workbook
metadata-record = a metadata record
city-model = a CityGML 3D model
pointer-to-files = a pointer to other files
xml-schema = an XML schema
atom-feed = an Atom feed, a list of downloads such as rasters and 3D models
link-gives-error-report = The link gives a service's error report: { $report }
