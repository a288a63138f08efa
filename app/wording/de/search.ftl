unknown-filter-value = Kein Datensatz passt zum Filter „{ $typed }“. Möglich sind etwa { $values }.
hits-name-no-year = Die besten Treffer nennen kein Jahr; ob sie { $year } abdecken, zeigt ein Blick hinein.
no-hit-of-that-year =
    Zu diesem Thema gibt es nichts von { $year }; die { $instead ->
        [newest] neuesten
       *[nearest] nächstliegenden
    } Jahre stehen oben.
words-not-mentioned = Kein Datensatz erwähnt { $words }.
tables-not-indexed-yet = Der Server ist gerade gestartet und sucht noch nicht in den Tabellen. In wenigen Sekunden findet die Suche mehr.
nothing-fits =
    Dazu passt nichts genau{ $hits ->
        [0] .
       *[other] ; die Treffer passen nur zum Teil.
    }
search-too-long = Die Suche hat { $count } Zeichen; erlaubt sind { $most }. Wenige Wörter genügen.
word-corrected = Kein Datensatz erwähnt „{ $typed }“; gesucht wurde stattdessen nach { $others }.
filters-leave-nothing =
    Der Filter nach { $filters } lässt { $hits ->
        [0] keinen Treffer
       *[other] nur Treffer, die zum Teil passen,
    } übrig. Ohne Filter gibt es { $unfiltered } Treffer.
filter-name =
    { $filter ->
        [category] Kategorie
        [organization] Herausgeber
        [tag] Schlagwort
        [format] Format
        [year] Jahr
        [modified_since] Änderungsdatum
        [readable] Lesbarkeit
       *[licence] Lizenz
    }
publisher-has-offices = Das ist nur der Herausgeber „{ $name }“. Getrennt geführt: { $others }.
availability =
    { $access ->
        [opens] ließ sich am { $german_day } öffnen
        [dead] toter Link am { $german_day }
        [unreachable] Server am { $german_day } gestört
        [unreadable] ließ sich am { $german_day } nicht lesen
        [picture] Kartenbild, keine Daten
        [other] Dokumente oder Webseiten, keine Tabelle
       *[untried] noch nicht geöffnet
    }
matched-table =
    { $kind ->
        [sheet] Blatt
        [layer] Ebene
        [file] Datei
       *[table] Tabelle
    } „{ $name }“
matched-title = Titel „{ $text }“
matched-column = Spalte „{ $column }“
matched-description = Spalte „{ $column }“ ({ $text })
matched-value = „{ $text }“ in der Spalte „{ $column }“
extent-rows =
    { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    }
rows-by-area =
    nach { $area ->
        [bezirk] Bezirk
        [ortsteil] Ortsteil
        [prognoseraum] Prognoseraum
        [bezirksregion] Bezirksregion
        [planungsraum] Planungsraum
       *[postcode] Postleitzahl
    }
