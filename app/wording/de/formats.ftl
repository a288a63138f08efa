table-too-large = Die Tabelle hat mindestens { $rows } Zeilen und { $width } Spalten. Dieser Server liest bis zu { $most_columns } Spalten und { $most_cells } Zellen.
unpacks-too-large = Die Datei ist entpackt größer als { $megabytes } MB; mehr liest dieser Server nicht.
own-column-renamed = Die Spalte „{ $old }“ der Datei heißt hier { $columns }.
only-one-table = Es gibt keine Tabelle „{ $name }“: Die Datei enthält nur eine.
no-such-table = Es gibt keine Tabelle „{ $name }“.
the-tables-are = Die Tabellen heißen { $names }.
stacked = { $names } stehen untereinander; { $columns } unterscheidet sie.
stacked-types-differ = { $columns }: Die Tabellen haben dort verschiedene Typen, deshalb ist es Text.
stacked-column-missing = { $columns }: fehlt in { $tables } und ist in diesen Zeilen leer.
no-table-in-file = Die Datei enthält keine Tabelle.
link-gives-nothing = Der Link liefert eine leere Datei.
link-gives-titled-page = Der Link liefert statt Daten eine Webseite namens „{ $title }“.
link-gives-page = Der Link liefert statt Daten eine Webseite.
packed-too-often = Die Datei ist mehr als { $most }-mal ineinander verpackt.
archive-damaged = Das Archiv ist beschädigt, verschlüsselt oder ungewöhnlich gepackt.
archive-too-many-members = Das Archiv enthält mehr als { $most } Dateien.
archive-without-table = Das Archiv enthält keine Tabelle, nur { $names }.
not-a-table = Die Datei ist { $what } und lässt sich hier nicht als Tabelle lesen.
office-document = ein Word- oder PowerPoint-Dokument
size-in-bytes = { $amount } { $unit }
size-of-grid = { $rows } × { $width }
size-empty = leer
size-hidden = { $size }, ausgeblendet
size-in-features =
    { $count ->
        [one] 1 Objekt
       *[other] { $count } Objekte
    }
size-in-records =
    { $count ->
        [one] 1 Eintrag
       *[other] { $count } Einträge
    }
quote-never-closed = In der Datei wird ein Anführungszeichen nie geschlossen; vielleicht ist sie abgeschnitten.
stray-quotes = Die Datei hat verirrte Anführungszeichen; Zeilen können in einer Zelle zusammengelaufen sein, zuerst in Zeile { $row }. In Summen können sie fehlen.
stray-quotes-ignored = Verirrte Anführungszeichen haben Zeilen zusammengezogen, zuerst in Zeile { $row }; sie wurden wieder getrennt.
more-pages-follow = Die Datei ist nach eigener Angabe nur eine Seite von mehreren und enthält { $count } Einträge. Anzahlen und Summen umfassen nur diese.
stacked-units-differ = { $columns }: Die gestapelten Tabellen haben dort verschiedene Einheiten ({ $units }). Filtern Sie nach table_name oder rechnen Sie um, bevor Sie addieren oder vergleichen.
stacked-editions-differ = { $columns }: Die gestapelten Tabellen haben Schlüssel verschiedener LOR-Stände ({ $editions }), deren Gebiete nicht übereinstimmen. Vergleichen Sie sie nur nach Bezirken.
no-unit-stated = keine Angabe
in-tables = { $what } in { $tables }
uneven-rows =
    { $count ->
        [one] 1 Zeile hat
       *[other] { $count } Zeilen haben
    } { $kind ->
        [more] mehr
       *[fewer] weniger
    } Zellen als die üblichen { $width }, zuerst Zeile { $first }: Werte können dort in der falschen Spalte stehen.
binary-file = Die Datei ist binär, in keinem Format, das dieser Server liest.
short-text = Die Datei ist ein kurzer Text, keine Tabelle.
code-page = Der Text wurde im Zeichensatz { $name } gelesen.
geodata-damaged = Die Geodatei ist beschädigt.
shapefile-damaged = Das Shapefile ist beschädigt, oder sein Teil .shx oder .dbf fehlt.
sqlite-no-geopackage = Die Datei ist eine SQLite-Datenbank, aber kein GeoPackage.
arcs-straightened = Bögen wurden zwischen ihren Punkten gerade gezogen; Maße sind deshalb ungefähr.
one-page-of-more = Die Datei ist nur ein Teil einer Antwort mit { $count } Objekten.
invalid-json = Die Datei ist kein gültiges JSON.
fewer-records-than-announced = Die Datei kündigt { $announced } Einträge an, enthält aber nur { $count }.
records-without-fields = Die Einträge der Datei haben keine Felder.
json-without-records = Die Datei ist JSON, enthält aber keine Einträge.
kml-only-links = Die KML-Datei enthält keine Orte, nur Links auf andere Dateien.
kml-without-placemarks = Die KML-Datei enthält keine Orte.
kml-links-not-read = Die KML-Datei verweist auf weitere Dateien, die nicht gelesen wurden.
xml-entities = Die XML-Datei deklariert Entitäten, die dieser Server nicht auflöst.
xml-value-too-large = Die XML-Datei hat einen einzelnen Wert von mehr als 10 MB.
invalid-xml = Die Datei ist kein gültiges XML.
nested-too-deep = Die Datei ist tiefer als { $most } Ebenen verschachtelt, also keine Tabelle.
document = ein { $format }-Dokument
image = ein { $format }-Bild
archive = ein { $format }-Archiv
other-file = eine { $format }-Datei
part-of-shapefile = nur ein Teil eines Shapefiles
workbook-damaged = Die Datei ist eine beschädigte oder geschützte Arbeitsmappe oder ein anderes Office-Dokument.
wms-description = die Beschreibung eines Dienstes für Kartenbilder (WMS)
map-service-description = die Beschreibung eines Kartendienstes
excel-2003-xml = eine XML-Arbeitsmappe von Excel 2003
metadata-record = eine Beschreibung von Daten
city-model = ein 3D-Stadtmodell (CityGML)
pointer-to-files = ein Verweis auf andere Dateien
xml-schema = ein XML-Schema
atom-feed = eine Liste von Downloads wie Rasterbildern und 3D-Modellen (Atom-Feed)
link-gives-error-report = Der Link liefert die Fehlermeldung eines Dienstes: { $report }
