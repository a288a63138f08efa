advice-text-as-number = Eine Textspalte wird wie eine Zahl oder ein Datum benutzt. Schlüssel sind Text: Vergleichen Sie sie mit Werten in Hochkommas ('01').
advice-division-by-zero = Teilen Sie durch nullif(x, 0), dann bleiben diese Zeilen leer.
advice-group-by = Nennen Sie in GROUP BY jede Spalte, die nicht zusammengefasst wird, oder schreiben Sie GROUP BY ALL.
advice-ambiguous-column = Stellen Sie der Spalte den Namen ihrer Tabelle voran.
advice-unknown-table = Die Abfrage nennt eine Tabelle, die es hier nicht gibt.
advice-syntax = Spaltennamen mit Leer- oder Sonderzeichen stehen in doppelten Anführungszeichen, Text in einfachen.
advice-no-spatial-functions = Es gibt keine räumlichen Funktionen. Nutzen Sie lon, lat, area_m2, length_m, geo_bezirk_id, geo_plr_id und distance_m().
query-out-of-memory = Die Abfrage braucht mehr Speicher als erlaubt. Filtern oder gruppieren Sie früher, und prüfen Sie die Bedingungen der Verknüpfungen.
query-failed = Die Abfrage lässt sich nicht ausführen. Die Datenbank meldet: { $report }
date-out-of-range = „{ $name }“ enthält ein Datum außerhalb der Jahre 1 bis 9999.
only-one-select = Hier läuft nur ein einzelnes, lesendes SELECT: keine zweite Anweisung, keine Dateien, Einstellungen oder Änderungen.
advice-pivot = Bei PIVOT müssen die Werte aufgezählt sein: ON jahr IN (2023, 2024).
query-not-checkable = Die Abfrage lässt sich in dieser Form nicht prüfen; schreiben Sie sie in einfacherem SQL.
advice-describe = {""}
function-not-available = { $name }() steht nicht zur Verfügung. Eine Abfrage sieht nur ihre eigenen Tabellen.
unknown-column-in = In { $table } gibt es keine Spalte „{ $name }“.
advice-text-in-quotes = Text steht in einfachen Anführungszeichen.
unknown-table = Es gibt keine Tabelle „{ $name }“. Bekannt sind { $known }.
totals-aggregated =
    { $name } hat { $count ->
        [one] 1 Summenzeile
       *[other] { $count } Summenzeilen
    }, und die Abfrage verrechnet sie mit den Zeilen, die darin schon enthalten sind. Ergänzen Sie WHERE NOT is_total.
column-corrected = Die Spalte „{ $typed }“ wurde als „{ $name }“ verstanden.
result-too-large = Das Ergebnis ist größer als { $megabytes } MB. Wählen Sie weniger Spalten, oder fassen Sie zusammen.
result-not-finite = { $columns }: Ein unendliches oder unbestimmtes Ergebnis bleibt leer.
result-too-long-for-file = Das Ergebnis hat { $count } Zeilen, eine Datei höchstens { $most }. Filtern Sie, oder fassen Sie zusammen.
sql-too-long = Die Abfrage hat { $count } Zeichen; erlaubt sind { $most }.
too-many-tables = Eine Abfrage kann bis zu { $most } Tabellen nutzen.
aliases-not-plain = Tabellen brauchen verschiedene, einfache Namen wie „e“ oder „kitas“.
