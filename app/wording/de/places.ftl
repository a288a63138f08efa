own-coordinate-system = das eigene System der Datei
swapped-axes = { $system } mit vertauschten Achsen
coordinate-system = { $system }
geometry-damaged =
    Die Geometrie von { $count ->
        [one] 1 Objekt
       *[other] { $count } Objekten
    } ist beschädigt und wurde weggelassen.
geojson-without-features = Das GeoJSON enthält keine Liste von Objekten.
heights-left-out = Höhen (z) wurden in der Geometrie weggelassen.
source-says = nennt { $system }
source-says-nothing = nennt kein Koordinatensystem
coordinates-reread = Die Quelle { $said }; ihre Koordinaten liegen als { $reading } in Berlin und wurden so gelesen.
axes-ambiguous = Die Koordinaten passen in beiden Reihenfolgen zu Berlin; „{ $east }“ wurde als Ostwert genommen.
coordinates-unknown = Die Koordinaten passen zu keinem bekannten System; die Geometrie wurde weggelassen.
rows-without-position =
    { $count ->
        [one] 1 Zeile hat
       *[other] { $count } Zeilen haben
    } keine Position.
positions-far-away =
    { $count ->
        [one] 1 Position liegt
       *[other] { $count } Positionen liegen
    } außerhalb von Berlin und Brandenburg, vielleicht irrtümlich.
coordinates-repaired =
    In { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    } fehlt den Koordinaten das Komma, oder sie sind vertauscht; in lon und lat ist das berichtigt.
positions-from-columns = Die Positionen stammen aus „{ $x }“ und „{ $y }“, gelesen als { $reading }.
