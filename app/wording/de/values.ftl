dates-settled-by-year = { $columns }: Daten wie „{ $example }“ wurden als { $read } und nicht als { $other } gelesen, was zum Jahr des Datensatzes passt.
value-ambiguous = { $columns }: Werte wie „{ $example }“ wurden als { $read } und nicht als { $other } gelesen; die Datei lässt offen, was gemeint ist.
in-berlin-time = { $columns }: in Berliner Ortszeit umgerechnet.
excel-day-numbers = { $columns }: Tageszahlen aus Excel; { $example } wurde als { $read } gelesen.
mixed-decimal-marks = { $columns }: Dezimalkommas und Dezimalpunkte sind gemischt; jeder Wert wurde nach seiner Form gelesen.
mark-settled = { $columns }: Werte wie „{ $example }“ wurden als { $read } und nicht als { $other } gelesen.
numbers-and-words = { $columns }: Zahlen und Wörter sind gemischt, deshalb bleibt es Text.
number-twin =
    „{ $name }“ ist Text wegen { $count ->
        [one] 1 Zelle
       *[other] { $count } Zellen
    } wie { $examples }. „{ $twin }“ enthält die Zahlen und ist dort leer.
zero-restored = { $columns }: Eine verlorene führende Null wurde ergänzt.
placeholders =
    { $columns }: { $cells ->
        [one] 1 Zelle
       *[other] { $cells } Zellen
    } mit dem Platzhalter „{ $mark }“ als leer gelesen, nicht als 0; Summen und Mittelwerte lassen sie aus.
numbers-in-brackets = { $columns }: Zahlen in Klammern wie { $example } wurden ohne sie gelesen. In der amtlichen Statistik ist ihr Aussagewert eingeschränkt; in einer Bilanz können sie negativ sein.
note-marks-dropped = { $columns }: Die Zeichen hinter Zahlen wie „{ $example }“ wurden weggelassen; die Fußnoten der Tabelle erklären sie.
may-stand-for-missing = { $columns }: { $mark } kann für einen fehlenden Wert stehen, blieb aber eine Zahl (Zellen: { $cells }). Lassen Sie sie dann aus Summen und Mittelwerten aus.
