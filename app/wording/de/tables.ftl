unknown-form = Die Datei hat eine Form, die dieser Server nicht lesen kann.
status-browser = die Seite des Herausgebers wird geöffnet
page-revealed-no-file = Auch im Browser gibt sie keine Datei heraus; vielleicht wurde diese entfernt.
status-downloading = wird von { $host } geladen
link-gives-part = Der Link liefert nicht die ganze Datei (HTTP { $status }).
service-may-be-down = { $cause } Vielleicht wird der Dienst gewartet oder ist umgezogen.
status-stacking = die Tabellen werden zusammengefügt
count-is-capped = Der Dienst zählt nicht bis zum Ende: Die Ebene hat mindestens { $count } Objekte, vielleicht weit mehr.
status-layer = die Ebene wird geladen
area-layer-lacks-key = Der Ebene der Gebiete fehlen deren Schlüssel.
area-layer-unavailable = Die Umrisse der { $areas } ließen sich nicht laden. { $cause }
status-areas = die { $areas } werden vorbereitet
areas-still-loading = Die Gebietsgrenzen werden noch geladen.
not-located = Bezirk und Planungsraum der Zeilen fehlen gerade; versuchen Sie es in einer Minute wieder. { $cause }
status-locating = jede Zeile wird ihrem Bezirk zugeordnet
named-resource = „{ $name }“ ({ $format })
wms-has-twin = Er enthält nur Kartenbilder. Die Daten dahinter stehen im Datensatz „{ $title }“.
wms-only-pictures = Er enthält nur Kartenbilder.
dataset-offers = {""}
nothing-readable = Der Datensatz enthält nichts, was sich als Tabelle lesen lässt.
resource-is-wms = Das ist ein Kartendienst ohne Daten.
no-such-resource = Der Datensatz hat keine solche Datei.
dataset-page = {""}
other-resource = { $label }
dataset-also-has = Der Datensatz enthält außerdem { $resources }.
one-of-several-files = Dies ist { $label }, eine von { $count } Dateien des Datensatzes.
bbox-without-geometry = Die Tabelle enthält keine Orte und lässt sich nicht auf ein Gebiet zuschneiden.
no-feature-matches = Kein Objekt passt zum Filter. Der Dienst vergleicht genau, in seiner Schreibweise.
stand-in = { $dead } ließ sich nicht lesen; stattdessen wurde { $label } mit demselben Namen verwendet. { $cause }
resource-tried = {""}
status-reading = die Datei wird gelesen
value-of-wrong-type = „{ $name }“ hat den Typ { $type }, etwa { $example }; „{ $value }“ passt nicht dazu.
value-type =
    { $type ->
        [integer] Ganzzahl
        [number] Zahl
        [date] Datum
        [timestamp] Zeitpunkt
        [time] Uhrzeit
        [boolean] Ja/Nein
       *[text] Text
    }
nearest-values = Am ähnlichsten sind { $values }.
no-row-has-value = Keine Zeile hat „{ $name }“ = „{ $value }“. { $advice }
geojson-needs-geometry = GeoJSON ist für Orte, und diese Tabelle hat keine Geometrie. Wählen Sie ein anderes Format.
too-large-for-excel = Excel fasst { $rows } Zeilen und { $characters } Zeichen je Zelle. Wählen Sie CSV.
outlines-left-out = Die Umrisse sind zu lang für Excels Zellen und wurden weggelassen; GeoJSON enthält sie.
link-expired = Dieser Link ist abgelaufen. Fordern Sie die Datei noch einmal an.
link-not-valid = Dieser Link ist ungültig. Prüfen Sie, ob er ganz kopiert wurde, oder fordern Sie die Datei noch einmal an.
totals-are-marked = Summenzeilen sind enthalten und in is_total markiert. Lassen Sie sie beim Addieren und in Ranglisten weg.
one-page-of-layer = Dies ist ein Ausschnitt der Ebene, und die Typen richten sich nach ihm. Abfragen und Downloads laden sie ganz.
count-for-larger-box = Die Anzahl gilt für ein etwas größeres Gebiet als das gewählte.
figures-without-totals =
    Die Kennzahlen lassen { $count ->
        [one] 1 Summenzeile
       *[other] { $count } Summenzeilen
    } aus.
binary-by-link-only = { $format } ist binär und kommt nur als Link.
inline-file-cut = Die Datei enthält nur die ersten { $count } von { $total } Zeilen. Der Link liefert alle.
status-writing = die Datei wird geschrieben
one-of-several-layers = Dies ist nur die Ebene „{ $name }“, eine von { $count }, die der Titel des Datensatzes meinen kann; die anderen sind { $others }.
one-of-several-like-files = Dies ist nur die Datei { $label }, eine von { $count } gleichartigen im Datensatz; die anderen sind { $others }.
one-of-several-tables = Dies ist nur die Tabelle „{ $name }“, eine von { $count } gleichartigen in der Datei; die anderen sind { $others }.
heading-warning = Achtung
heading-note = Hinweis
heading-title = Titel
heading-table = Tabelle
heading-publisher = Herausgeber
heading-licence = Lizenz
heading-page = Datensatz
heading-retrieved = Abgerufen am
heading-query = Abfrage
heading-filter = Filter
stray-sums = { $columns }: Eine letzte Zeile, die nur deren Summen enthielt, ist ausgelassen.
file-would-lack-data = Die Datei wäre im Moment unvollständig. Versuchen Sie es später wieder, oder fordern Sie sie neu an. { $gaps }
