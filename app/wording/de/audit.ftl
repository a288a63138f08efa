editions-differ =
    { $left } hat Schlüssel der { lor-edition } und { $right } der { $edition ->
        [lor2021] LOR bis 2020
       *[lor2019] LOR 2021
    }; die Fassungen haben keine gemeinsamen Schlüssel. Rechnen Sie Planungsräume mit der Tabelle lor_crosswalk(plr_id_2019, plr_id_2021, resident_share, area_share) um, oder verknüpfen Sie mit bezirk_id(Schlüssel) über den Bezirk.
keys-without-partner =
    { $lost } der { $count } Schlüssel von { $own } ({ $keys }) finden in { $other } keinen Partner, etwa { $examples }. Ihre Zeilen { $fate ->
        [kept] bleiben dort leer
       *[dropped] fallen weg
    }. { $cause }
statistic =
    { $statistic ->
        [rate] eine Rate
        [share] ein Anteil
        [mean] ein Mittelwert
        [median] ein Median
        [index] ein Index
       *[other] eine Rate oder Ähnliches
    }
rate-aggregated =
    { $columns } ist { $what }; { $function ->
        [sum] die Summe
        [avg] der einfache Durchschnitt
       *[median] der Median
    } über bis zu { $count } Zeilen von verschiedenem Gewicht ist nicht der Wert des Ganzen. { $advice }
divide-the-sums = Teilen Sie die Summe von „{ $numerator }“ durch die von „{ $denominator }“.
total-rows-have-it = Die richtigen Werte stehen in den Gesamtzeilen der Tabelle.
another-table-may-have-it = Vielleicht steht er in einer anderen Tabelle der Datei: { $tables }.
weight-by-size = Berechnen Sie ihn aus den zugrunde liegenden Anzahlen, oder gewichten Sie jede Zeile mit ihrer Größe.
quotient-aggregated =
    Die Abfrage bildet { $function ->
        [sum] die Summe
       *[avg] den einfachen Durchschnitt
    } von bis zu { $count } selbst berechneten Raten oder Mittelwerten, von denen einer { $spread }-mal so viel wiegt wie ein anderer. Das ist nicht die Rate des Ganzen: Addieren Sie erst die Anzahlen, und teilen Sie dann.
code-aggregated =
    { $columns } ist { $role ->
        [key] eine Kennung
        [time] eine Zeitangabe
       *[category] ein Code
    } und keine Menge; { $function ->
        [sum] die Summe
       *[avg] der Mittelwert
    } sagt nichts aus. Zählen Sie die Zeilen, oder gruppieren Sie danach.
stock-over-time = { $columns } ist ein Bestand und wird über bis zu { $count } Werte von „{ $time }“ addiert; so zählen dieselben Menschen oder Dinge für jedes Jahr oder Datum erneut. Gruppieren Sie nach „{ $time }“, oder wählen Sie einen Zeitpunkt.
join-repeats-values =
    Die Verknüpfung wiederholt Zeilen: { $rows } Zeilen von { $columns } gehen { $times }-mal ein, sodass { $function ->
        [sum] die Summe
       *[avg] der Mittelwert
    } über alle Gruppen { $wrong } statt { $right } beträgt. Fassen Sie die andere Tabelle vorher zu einer Zeile je Schlüssel zusammen.
rows-of-table = { $count } Zeilen von { $table }
join-counts-pairs = Zeilen jeder verknüpften Tabelle haben mehrere Partner und vervielfachen sich: Gezählt werden { $count } Paare aus { $tables }. Zählen Sie Schlüssel mit DISTINCT, oder nutzen Sie EXISTS.
totals-with-parts =
    { $count ->
        [one] 1 Summenzeile
       *[other] { $count } Summenzeilen
    } ({ $examples }) { $count ->
        [one] wird
       *[other] werden
    } mit den Zeilen verrechnet, die darin schon enthalten sind; diese zählen doppelt. Behalten Sie nur Zeilen mit NOT is_total.
totals-of-several-levels = { $count } Summenzeilen verschiedener Ebenen ({ $examples }) werden verrechnet, obwohl einige die anderen enthalten. Nehmen Sie eine Ebene, oder die Zeilen mit NOT is_total.
totals-ranked =
    { $count ->
        [one] 1 Summenzeile
       *[other] { $count } Summenzeilen
    } ({ $examples }) { $count ->
        [one] steht
       *[other] stehen
    } im Ergebnis neben den eigenen Teilen, als wären es Einzelwerte. Behalten Sie nur Zeilen mit NOT is_total.
part-of-sum = „{ $label }“ { $amount }
kinds-mixed =
    { $columns } wird über { $kind ->
        [side] Einnahmen und Ausgaben
        [vote] verschiedene Stimmen
       *[unit] Blöcke in verschiedenen Einheiten
    } verrechnet, die „{ $name }“ unterscheidet ({ $parts }). Filtern oder gruppieren Sie danach.
budget-titles-mixed = { $columns } wird über Einnahmen ({ $income }) und Ausgaben ({ $spending }) verrechnet. Ein „{ $name }“ mit 0 bis 3 am Anfang ist eine Einnahme, einer mit 4 bis 9 eine Ausgabe.
values-suppressed =
    { $columns }: { $exact ->
        [yes] { $count }
       *[no] Bis zu { $count }
    } der { $total } Werte in der Summe sind geheim gehalten oder fehlen ({ $marks }); die wahre Summe ist höher.
period-incomplete =
    { $unit ->
        [week] Die Woche
        [month] Der Monat
        [quarter] Das Quartal
       *[year] Das Jahr
    } { $period } ist unvollständig: Die Daten { $edge ->
        [last] reichen nur bis
       *[first] gibt es erst ab
    } { $day }; sie decken etwa { $share } % davon ab. Ein Vergleich mit ganzen Zeiträumen führt in die Irre. { $advice }
period-lacks-days =
    { $period } { $count ->
        [one] fehlt 1 Tag
       *[other] fehlen { $count } Tage
    }
days-missing = In der Tagesreihe fehlen Tage, zuerst der { $first }; diese Zahlen sind deshalb zu niedrig: { $periods }. Vergleichen Sie Mittelwerte oder dieselben Tage.
months-uneven = Die Daten reichen von { $first } bis { $last }; manche Monate zählen deshalb für { $most } Jahre, andere für { $fewest }. Nehmen Sie ganze Jahre.
axes-swapped = In { $function }() sind Breite und Länge vertauscht; der Ort liegt so weit außerhalb Berlins. Zuerst kommt die Länge (etwa 13), dann die Breite (etwa 52).
axes-swapped-in-condition = In { $condition } sind Breite und Länge vertauscht. Berlins Länge ist etwa 13, seine Breite etwa 52.
point-for-shape =
    Gemessen wird zu einem einzigen Punkt jeder { $kind ->
        [line] Linie
       *[area] Fläche
    }, nicht zu ihrer Form, obwohl ein Viertel davon { $metres } m oder mehr misst. Nutzen Sie ST_Distance oder ST_DWithin mit geom.
positions-misplaced =
    { $count ->
        [one] 1 Zeile liegt
       *[other] { $count } Zeilen liegen
    } bis zu { $kilometres } km außerhalb des Bezirks, den „{ $name }“ nennt; dort stimmt die Position oder der Bezirk nicht.
editions-joined-by-name =
    { $left } hat Gebiete der { lor-edition }, { $right } der { $edition ->
        [lor2021] LOR bis 2020
       *[lor2019] LOR 2021
    }, und sie werden über den Namen verknüpft; ein Gebiet mit demselben Namen kann aber andere Grenzen haben. Rechnen Sie die Schlüssel mit der Tabelle lor_crosswalk um, oder vergleichen Sie Bezirke.
keys-never-match =
    { $matched ->
        [0] Keiner
       *[other] Nur { $matched }
    } der { $count } Schlüssel von { $own }, etwa „{ $example }“, kommt in { $other } vor, wo sie wie „{ $partner }“ lauten. { $cause }
not-audited = Die Abfrage ließ sich nicht vollständig prüfen. Achten Sie selbst darauf, dass sie keine Summenzeilen, Raten oder durch Verknüpfung wiederholten Zeilen addiert und dass ihre Schlüssel zusammenpassen.
compare-the-same-days = Vergleichen Sie dieselben Tage jedes Jahres.
leave-the-period-out = Lassen Sie diesen Zeitraum weg.
join-repeats-subtotals = Die Verknüpfung wiederholt die Zeilen einer Unterabfrage, sodass ein Wert von „{ $name }“ bis zu { $most }-mal eingeht. Fassen Sie beide Seiten vorher nach demselben Schlüssel zusammen.
join-without-condition = Keine Bedingung verknüpft die beiden Tabellen; jede der { $count } Gruppen hat deshalb alle Zeilen dieser Tabelle. Geben Sie mit ON an, welche Zeilen zusammengehören.
base-without-cases = Der Summe von { $columns }, durch die die Fälle geteilt werden, fehlen { $percent } %: Die Verknüpfung lässt die Gebiete ohne einen solchen Fall weg. Sind sie mitgemeint, summieren Sie vorher über alle Gebiete.
days-without-rows = Nur { $count } der { $span } Tage vom ersten bis zum letzten haben eine Zeile; die übrigen fehlen, statt als 0 zu zählen. Teilen Sie für einen Wert je Tag die Anzahl durch alle Tage.
names-summed = Diese Summe von { $columns } zählt Namen, nicht Kinder: Ein Kind mit mehreren Vornamen geht mit jedem ein. Nehmen Sie für Kinder nur Position 1.
join-repeats-counted = Die Verknüpfung wiederholt Zeilen: { $rows } Werte von { $columns } werden { $times }-mal gezählt, einmal je Partner. Zählen Sie Schlüssel mit DISTINCT, oder nutzen Sie EXISTS.
none-counted-as-one = count(*) zählt 1 statt 0 für jede Zeile von { $own } ohne Partner in { $other } (insgesamt { $count }). Zählen Sie eine Spalte von { $other }.
medians-do-not-combine = Der Median des Ganzen lässt sich aus denen der Teile nicht berechnen: Nennen Sie deren Spanne, oder suchen Sie den veröffentlichten Wert.
medians-weighted = { $columns } ist ein Median. Ein gewichtetes Mittel von Medianen schätzt den Median des Ganzen nur.
stock-over-tables = { $columns } ist ein Bestand und wird über Tabellen verschiedener Zeitpunkte ({ $dates }) addiert; so zählen dieselben Menschen oder Dinge mehrfach. Gruppieren Sie nach dem Zeitpunkt.
sides-ranked = Das Ergebnis enthält Einnahmen und Ausgaben, ohne sie zu kennzeichnen. Filtern Sie nach „{ $name }“, oder zeigen Sie die Spalte.
rates-drawn-as-parts = { $columns } ist { $what }; ein Kreis oder Stapel zeigt die Werte als Teile einer Summe, die nichts bedeutet. Zeichnen Sie einzelne Balken oder die Anzahlen.
not-in-null = Die Liste nach NOT IN enthält leere Werte ({ $count }), und dann besteht keine Zeile die Bedingung. Lassen Sie sie weg, oder nutzen Sie NOT EXISTS.
value-misspelled = In { $columns } steht nirgends „{ $typed }“, wohl aber „{ $meant }“.
text-ranked = { $columns } ist Text und wird Zeichen für Zeichen verglichen, sodass 9 mehr ist als 100. Die Zahlen stehen in „{ $twin }“.
areas-merged = { $columns } unterscheidet die Gebiete nicht: „{ $example }“ steht für { $count }, die hier zu einem werden. Gruppieren Sie auch nach „{ $key }“.
people-counted-twice = { $columns } zählen zum Teil dieselben Menschen und werden addiert. Nehmen Sie Spalten, die sich nicht überschneiden.
distance-in-degrees = Die Entfernung wird in Grad berechnet, doch ein Längengrad misst in Berlin 68 km, ein Breitengrad 111 km. Nutzen Sie distance_m(lon1, lat1, lon2, lat2).
distance-of-metres = distance_m() erwartet Grad, bekam aber Koordinaten in Metern. Nutzen Sie die Spalten lon und lat.
shapes-given-to-one-side = „{ $key }“ rechnet jede Form ganz dem Gebiet ihrer Mitte zu, obwohl etwa { $percent } % von { $columns } jenseits einer Grenze liegen. Verknüpfen Sie die Gebiete mit ST_Intersects, und addieren Sie { $function }(ST_Intersection(…)).
shapes-given-to-both-sides = Formen, die mehrere der verknüpften berühren ({ $count }), zählen für jede ganz. Addieren Sie { $function }(ST_Intersection(…)), um nur den Teil darin zu zählen.
shapes-cross-borders = { $columns } ist das Gebiet der Mitte jeder Form; etwa { $percent } % von „{ $size }“ liegen in einem anderen.
shape-has-no-inside = { $shape } besteht aus Punkten oder Linien und ist keine Fläche; darin oder darauf liegt so gut wie nichts. Nutzen Sie ST_DWithin mit einer Entfernung, oder nennen Sie ein Gebiet.
shape-has-no-size =
    { $shape } { $size ->
        [area] ist keine Fläche; der Flächeninhalt
       *[length] besteht nur aus Punkten; die Länge
    } ist deshalb 0.
shapes-partly-inside =
    Von den Flächen, die die andere Form berühren, liegen etwa { $percent } % zum Teil außerhalb oder grenzen nur an. Sie { $how ->
        [dropped] entfallen
       *[taken] zählen
    } ganz. Prüfen Sie ihren ST_Centroid, nutzen Sie Gebietsschlüssel, oder schneiden Sie sie mit ST_Intersection.
buffers-overlap = Die Umkreise überlappen sich: Addiert sind es { $added } m², bedeckt aber { $united } m².
joined-by-farness = Die Verknüpfung paart jede Zeile mit allen entfernten, sodass fast alle Zeilen bleiben. Zeilen ohne Nachbarn findet NOT EXISTS (… ST_DWithin(…)).
crosswalk-without-share = { $columns } eines alten Gebiets geht ganz in jedes neue ein, das einen Teil davon hat. Multiplizieren Sie mit resident_share.
crosswalk-backwards = { $columns } gilt für die Gebiete seit 2021; die Anteile sind aber Teile der alten Gebiete und übertragen Zahlen nur von alt nach neu. Rechnen Sie stattdessen die ältere Tabelle um.
crosswalk-of-rates = Quoten werden mit den Anteilen gewichtet und addiert; das ergibt keine Quote. Rechnen Sie beide Anzahlen um, und teilen Sie danach.
whole-added-to-part = { $columns } werden addiert, obwohl nach Namen und Werten die eine Spalte das Ganze ist und die andere enthält.
radius-not-in-metres = Entfernungen sind hier Meter, nicht Grad oder Kilometer; { $radius } ist also weniger als ein Meter.
metres-scaled-as-degrees = Entfernungen und Längen sind schon Meter, werden aber multipliziert, als wären es Grad.
key-of-other-edition = „{ $typed }“ ist ein Schlüssel der { lor-edition }, { $columns } hat die der anderen Ausgabe. lor_crosswalk verbindet beide.
year-has-months =
    { $year } hat nur { $count ->
        [one] 1 Monat
       *[other] { $count } Monate
    }
months-missing = Die Jahre sind nicht gleich vollständig, ihre Zahlen also nicht vergleichbar: { $years }. Nehmen Sie jeweils dieselben Monate oder nur ganze Jahre.
parts-counted-again = { $parts } enthalten dieselben Zahlen, nur anders gegliedert. Die Abfrage nimmt sie zusammen: Eine Summe enthält so alles mehrfach, ein Vergleich mischt große und kleine Einheiten. Filtern oder gruppieren Sie nach „{ $name }“.
base-elsewhere = { $percent } % von { $columns } stehen in { $count } Zeilen, in denen „{ $whole }“ 0 ist, wie bei der Briefwahl, deren Wahlberechtigte bei den Wahllokalen stehen. Der Anteil lässt diese Zeilen aus und ist zu niedrig. Addieren Sie erst alle Zeilen eines größeren Gebiets, und teilen Sie dann.
value-unknown = In { $columns } kommt „{ $typed }“ nicht vor. Die Werte sind { $values }.
value-spelled-otherwise-too = { $columns } schreibt das auch { $others } (Zeilen: { $count }); der Filter hält das für etwas anderes.
pattern-minds-case = LIKE unterscheidet Groß- und Kleinschreibung; „{ $typed }“ übergeht deshalb Werte von { $columns } wie „{ $example }“ (Zeilen in der Tabelle: { $count }). Nehmen Sie ILIKE.
spellings-split = { $columns } enthält denselben Wert in mehreren Schreibweisen, etwa { $example }, und jede bildet eine eigene Gruppe (Zeilen in seltenerer Schreibweise: { $count }).
or-unbracketed = AND bindet stärker als OR; deshalb zählen Zeilen mit, die die Bedingung neben den Alternativen nicht erfüllen ({ $count } von { $total }). Soll sie für alle gelten, setzen Sie die Alternativen in Klammern.
range-reversed = Nichts ist zugleich mindestens { $low } und höchstens { $high }; keine Zeile passt. Verbinden Sie für eine Spanne über Mitternacht oder Neujahr beide Bedingungen mit OR.
time-beyond-the-data = { $columns } reicht nur von { $first } bis { $last }. Für die gefragte Zeit gibt es keine Daten, und das ist nicht dasselbe wie 0.
time-partly-covered = { $columns } reicht nur von { $first } bis { $last } und deckt damit etwa { $share } % der gefragten Zeit ab.
tally-rows-counted = Jede Zeile steht hier für so viele Fälle, wie „{ $name }“ angibt. Die Abfrage zählt die Zeilen, nicht die Fälle: Addieren Sie dafür „{ $name }“.
slices-ranked = Die Rangliste ordnet einzelne Zeilen, doch ein Wert von { $columns } kann mehrere haben, getrennt nach { $hidden }. Gruppieren Sie, und addieren Sie „{ $name }“.
empty-cells-spread = Eine Zahl plus eine leere Zelle ist leer. Die Summe lässt deshalb die Zeilen aus, in denen { $columns } fehlt (Zeilen: { $count }), samt { $lost } in deren übrigen Zellen. Nehmen Sie coalesce(…, 0) für jede Spalte.
divided-by-one-of-many = Geteilt wird durch einen einzigen Wert von { $columns }, obwohl eine Gruppe bis zu { $count } verschiedene hat. Fassen Sie jede Tabelle vor dem Verbinden zusammen, und teilen Sie durch die Summe.
quotient-with-gaps = { $percent } % von „{ $other }“ stehen in Zeilen, in denen { $columns } leer ist (Zeilen: { $count }). Falls leer nicht 0 heißt, stammen die beiden Summen aus verschiedenen Zeilen: Nehmen Sie nur die mit beiden Werten.
distinct-summed = DISTINCT verwirft auch verschiedene Zeilen, die in { $columns } zufällig gleich sind (Zeilen: { $count }); über alle Gruppen ist die Summe deshalb um { $lost } zu niedrig. Fassen Sie jede Tabelle vor dem Verbinden zusammen.
areas-without-rows = Gebiete ohne Zeile ({ $lacking } von { $count }) fehlen, statt mit 0 zu zählen. Beginnen Sie mit der Tabelle { $table }, verbinden Sie Ihre Tabelle per LEFT JOIN damit, und zählen Sie eine Spalte Ihrer Tabelle.
lines-partly-inside = Linien, die das Gebiet berühren, zählen ganz, obwohl etwa { $percent } % ihrer Länge außerhalb liegen. Addieren Sie ST_Length(ST_Intersection(…)), um nur den Teil darin zu zählen.
nulls-not-unequal = Ein Test auf „alle außer diesen“ verwirft auch die Zeilen, in denen { $columns } leer ist ({ $count } in der Tabelle). Mit OR … IS NULL bleiben sie erhalten.
tally-rows-averaged = Jede Zeile steht hier für so viele Fälle, wie „{ $name }“ angibt, doch die Abfrage gibt allen Zeilen dasselbe Gewicht. Gewichten Sie mit „{ $name }“.
text-ranked-without-twin = { $columns } ist Text mit Wörtern zwischen den Zahlen und wird Zeichen für Zeichen verglichen, sodass 9 mehr ist als 100. Wandeln Sie die Spalte zuerst mit try_cast um.
stock-over-columns = { $columns } sind derselbe Bestand in verschiedenen Jahren und werden addiert; so zählen dieselben Menschen oder Dinge für jedes Jahr erneut. Nehmen Sie ein Jahr oder den Mittelwert.
block-of-rates =
    Die Zeilen unter „{ $label }“ sind Raten oder Anteile; { $function ->
        [sum] die Summe
       *[avg] der einfache Mittelwert
    } von { $columns } über bis zu { $count } davon ist nicht der Wert des Ganzen. Nehmen Sie die Summenzeile dieses Blocks, oder rechnen Sie mit den Anzahlen.
season-averaged =
    Der Mittelwert für { $period } ist der einer Jahreszeit: Die Daten { $edge ->
        [last] enden am
       *[first] beginnen am
    } { $day }, und solche Tage liegen im Mittel bei { $season }, ein ganzes Jahr bei { $whole }. Vergleichen Sie nur dieselben Tage.
margin-with-parts = In „{ $name }“ ist { $label } die Summe der übrigen Werte und wird mit ihnen zusammen addiert, sodass sie doppelt zählen. Nehmen Sie nur diesen Wert oder nur die übrigen.
station-lacks-days = bei „{ $station }“ fehlen { $count } Tage
station-silent = Manche Werte von „{ $name }“ haben keine Zahl für Tage, an denen die übrigen eine haben; ihre Summen sind deshalb zu niedrig: { $stations }, beim ersten nach dem { $after }. Vergleichen Sie Mittelwerte oder dieselben Tage.
