unknown-filter-value = Kein Datensatz passt zum Filter „{ $typed }“. Möglich sind etwa { $values }.
hits-name-no-year = Die besten Treffer nennen kein Jahr; ob sie { $year } abdecken, zeigt ein Blick hinein.
no-hit-of-that-year =
    Zu diesem Thema gibt es nichts von { $year }; die { $instead ->
        [newest] neuesten
       *[nearest] nächstliegenden
    } Jahre stehen oben.
words-not-mentioned = Kein Datensatz erwähnt { $words }.
nothing-fits =
    Dazu passt nichts genau{ $hits ->
        [0] .
       *[other] ; die Treffer passen nur zum Teil.
    }
search-too-long = Die Suche hat { $count } Zeichen; erlaubt sind { $most }. Wenige Wörter genügen.
