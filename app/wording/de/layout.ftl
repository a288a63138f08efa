lor-key-joined = { $columns } wurde aus den vier Teilen des LOR-Schlüssels zusammengesetzt.
text-around-table =
    { $place ->
        [above] Über
        [within] In
       *[below] Unter
    } der Tabelle: { $lines }
repeated-headers-dropped =
    { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    } mit wiederholtem Tabellenkopf weggelassen.
another-table-below = In Zeile { $row } beginnt eine weitere Tabelle; sie gehört nicht zu dieser.
label-within-table = Zwischenüberschrift in der Tabelle: { $labels }.
sections-differ-in-unit = Die Tabelle enthält Blöcke in verschiedenen Einheiten ({ $labels }): Filtern Sie nach der Spalte section.
budget-frame-dropped = Der erste und der letzte Eintrag rahmen nur den Export ein und wurden weggelassen.
filled-downwards = { $columns }: Die Datei nennt jede Gruppe nur in ihrer ersten Zeile; sie wurde nach unten aufgefüllt.
table-empty = Die Tabelle ist leer.
no-header = Es wurde kein Tabellenkopf gefunden; die Spalten sind nummeriert, und die erste Zeile zählt zu den Daten.
header-rows-joined = Die Spaltennamen verbinden die Kopfzeilen { $first } bis { $last }.
sections-became-column = Zwischenüberschriften wurden zur Spalte { $columns }.
total-does-not-add-up = Zeile { $row } ({ $label }) klingt nach einer Summe, aber die Zeilen ergeben sie nicht.
rows-repeat-parts =
    { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    } mit „davon“ oder „darunter“ wiederholen Teile anderer Zeilen.
