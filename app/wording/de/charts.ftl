chart-needs-numbers = Diese Art von Diagramm braucht für { $channel } eine Spalte mit Zahlen, und „{ $name }“ ist keine.
chart-without-values = Die Abfrage liefert keine Werte, die sich zeichnen lassen.
rows-not-drawn =
    { $count ->
        [one] 1 Zeile ohne Wert fehlt
       *[other] { $count } Zeilen ohne Wert fehlen
    } im Bild.
chart-rows-overlap = Mehrere Zeilen haben { $name } = „{ $value }“ und würden übereinander gezeichnet. Fassen Sie sie mit GROUP BY zusammen, oder unterscheiden Sie sie durch Farbe.
chart-too-many-colours = „{ $name }“ hat { $count } Werte, und nur { $most } Farben lassen sich unterscheiden. Behalten Sie die größten, und fassen Sie den Rest zusammen.
chart-too-many-bars = { $count } Balken sind nicht lesbar; möglich sind { $most }. Ergänzen Sie ORDER BY … LIMIT 20, oder zeichnen Sie eine Karte oder Linie.
pie-needs-positive-values = Ein Kreisdiagramm verträgt keine negativen Werte. Zeichnen Sie Balken.
map-without-points = Kein Punkt liegt in Berlin. Für eine Punktkarte muss x der Längengrad und y der Breitengrad sein.
points-not-drawn =
    { $count ->
        [one] 1 Punkt außerhalb Berlins fehlt
       *[other] { $count } Punkte außerhalb Berlins fehlen
    } im Bild.
map-names-no-areas = „{ $name }“ nennt keine Gebiete Berlins, sondern etwa { $examples }. Möglich sind Schlüssel oder Namen von Bezirken, Ortsteilen und LOR, Postleitzahlen, oder lon als x und lat als y.
areas-ambiguous = Die Werte passen zu { $others } ebenso wie zu { $areas }. Benennen Sie die Spalte nach der Art des Gebiets.
rows-match-no-area =
    { $count ->
        [one] 1 Zeile passt
       *[other] { $count } Zeilen passen
    } zu keinem Gebiet der Ebene { $areas }, im Bild fehlen: { $examples }.
stray-value = { $key } mit dem Wert { $value }
areas-without-value =
    { $count } der { $total } { $areas } { $count ->
        [one] hat keinen Wert und ist
       *[other] haben keinen Wert und sind
    } grau: { $examples }.
chart-too-many-rows = Die Abfrage liefert { $count } Zeilen, ein Diagramm fasst { $most }. Fassen Sie zusammen, oder filtern Sie.
chart-without-rows = Die Abfrage liefert keine Zeilen, die sich zeichnen lassen.
chart-needs-y = Diese Art von Diagramm braucht eine Spalte mit Werten.
line-has-gaps =
    Die Reihe hat { $count ->
        [one] eine Lücke
       *[other] { $count } Lücken
    }, zuerst zwischen { $start } und { $end }. Die Linie ist dort unterbrochen, weil über die Zeit dazwischen nichts bekannt ist.
option-not-for-kind = „{ $option }“ gibt es nur für diese Arten von Diagramm: { $kinds }.
geometry-only-on-maps = „{ $name }“ ist eine Geometrie und kann nur das x einer Karte sein.
map-too-detailed = Die Formen haben { $count } Ecken, eine Karte fasst { $most }. Zeichnen Sie weniger davon, oder ihre Mittelpunkte.
trend-needs-spread = Eine Trendlinie braucht mindestens { $fewest } Punkte, die sich in beiden Richtungen unterscheiden.
labels-left-out =
    { $count ->
        [one] 1 Beschriftung fehlt
       *[other] { $count } Beschriftungen fehlen
    } aus Platzgründen.
colours-not-used = Die Farben für { $values } wurden nicht verwendet, denn die Werte sind { $known }.
chart-count = Anzahl
chart-share = Anteil
chart-no-value = (ohne Angabe)
chart-aggregate =
    { $label } ({ $function ->
        [sum] Summe
        [median] Median
       *[mean] Mittel
    })
chart-title =
    { $kind ->
        [histogram] Verteilung: { $x }
        [scatter] { $y } und { $x }
       *[other] { $y } nach { $x }
    }
class-range =
    { $side ->
        [low] unter { $end }
        [high] { $start } und mehr
       *[middle] { $start } bis unter { $end }
    }
caption-quantiles = Jede Klasse umfasst etwa gleich viele Orte.
caption-top = Die { $count } höchsten von { $total }.
caption-trend = Gestrichelt: linearer Trend (r = { $r }, { $count } Punkte).
caption-grey = Grau: keine Daten ({ $count } von { $total } Gebieten).
caption-sample = Beispieldaten: nicht zitieren.
caption-source = Quelle: { $source } ({ $licence }), daten.berlin.de, abgerufen am { $day }
caption-no-licence = Lizenz nicht angegeben
geodata-publisher =
    { $by ->
        [office] Amt für Statistik Berlin-Brandenburg
        [both] Geoportal Berlin, Amt für Statistik Berlin-Brandenburg
       *[geoportal] Geoportal Berlin
    }
caption-areas = Gebiete: { geodata-publisher }
caption-outlines = Geometrien: { geodata-publisher }
column-of-sections = Abschnitt { $depth }
column-as-numbers = { $label } (als Zahl)
caption-strays = Keinem Gebiet zugeordnet: { $examples }.
shapes-drawn-over = Mehrere Zeilen haben dieselbe Form; einige ihrer Werte ({ $count }) sind deshalb vom letzten verdeckt. Geben Sie jeder Form nur eine Zeile.
