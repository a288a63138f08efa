filter-does-not-fit = „{ $value }“ passt nicht zur Spalte „{ $name }“.
keyword-misspelt = Zeile { $line }: „{ $typed }“ soll wohl { $meant } heißen.
quote-not-closed = Zeile { $line }: Ein Anführungszeichen wird geöffnet und nicht geschlossen.
syntax-mistake = Zeile { $line }: „{ $word }“ kann nicht auf „{ $before }“ folgen, oder daneben fehlt etwas.
budget-side =
    { $side ->
        [income] Einnahmen
       *[spending] Ausgaben
    }
periods-together = alle zusammen
period-step =
    { $step ->
        [year] Jahr
        [month] Monat
        [day] Tag
       *[none] Nichts (eine Zahl für alles)
    }
amount-heading =
    { $how ->
        [cases] Anzahl
        [rows] Zahl der Tabellenzeilen
        [lines] Zahl der Linien
        [polygons] Zahl der Flächen
        [mean] { $measure } (Mittel)
        [median] { $measure } (Median)
        [max] { $measure } (Höchstwert)
        [min] { $measure } (Tiefstwert)
       *[other] { $measure }
    }
base-heading =
    { $per ->
        [residents] Einwohnerzahl
       *[km2] Größe in km²
    }
rate-heading =
    { $per ->
        [residents] { $amount } je 1.000 Einwohner
       *[km2] { $amount } je km²
    }
scope-values = { $name }: { $values }
scope-range =
    { $ends ->
        [least] { $name } ab { $least }
        [most] { $name } bis { $most }
       *[both] { $name } von { $least } bis { $most }
    }
scope-search = Zeilen mit „{ $text }“
scope-near = im Umkreis von { $metres } m um { $place }
scope-residents = Einwohner Ende { $year }
no-population = Das Portal liefert für diese Gebiete gerade keine Einwohnerzahlen. Versuchen Sie Bezirke oder „je km²“.
sum-may-mean-nothing = Nichts in der Tabelle sagt, dass sich { $columns } addieren lässt. Ist es eine Punktzahl, eine Quote oder ein Code, bedeutet die Summe nichts.
rows-weigh-the-same = Hier zählt jede Zeile gleich viel, egal für wie viele Menschen oder Fälle sie steht.
shapes-count-by-their-point = Eine Linie oder Fläche, die eine Grenze überquert, zählt ganz zu dem Gebiet, in dem ihre Mitte liegt.
residents-of-another-year = Die Daten sind von { $year }, die nächstliegenden Einwohnerzahlen aber von { $residents }.
rows-counted = Anzahl der Einträge
rows-are-not-their-figures = Gezählt sind die Zeilen der Tabelle, nicht das, was in ihnen steht. Dafür wählen Sie etwa { $columns }.
only-extremes-can-be-told = { $columns } lässt sich nicht über mehrere Zeilen zusammenfassen. Gezeigt ist je Gruppe die höchste oder niedrigste einzelne Zeile, nicht der Wert der ganzen Gruppe.
selection-cuts-areas = Die Auswahl umfasst nur Teile dieser Gebiete und lässt sich nicht auf deren Einwohner oder Fläche beziehen. Gezeigt sind absolute Zahlen.
# Names in SQL: one word each.
amounts-name = Datensatz
bases-name =
    { $per ->
        [residents] Melderegister
       *[km2] Gebietsliste
    }
