lor-key-joined = { $columns } wurde aus den vier Teilen des LOR-Schlüssels zusammengesetzt.
text-around-table =
    { $place ->
        [above] Über
        [within] In
        [apart] Abseits
       *[below] Unter
    } der Tabelle: { $lines }
repeated-headers-dropped =
    { $count ->
        [one] 1 Zeile
       *[other] { $count } Zeilen
    } mit wiederholtem Tabellenkopf weggelassen.
another-table-below = In Zeile { $row } beginnt eine weitere Tabelle; sie gehört nicht zu dieser.
label-within-table = Zwischenüberschrift in der Tabelle: { $labels }.
sections-differ-in-unit = Die Tabelle enthält Blöcke in verschiedenen Einheiten ({ $labels }): Filtern Sie nach „{ $by }“.
budget-frame-dropped = Der erste und der letzte Eintrag rahmen nur den Export ein und wurden weggelassen.
filled-downwards = { $columns }: Die Datei nennt jede Gruppe nur in ihrer ersten Zeile; sie wurde nach unten aufgefüllt.
table-empty = Die Tabelle ist leer.
no-header = Es wurde kein Tabellenkopf gefunden; die Spalten sind nummeriert, und die erste Zeile zählt zu den Daten.
figures-above-header = { $count } Zeilen mit Zahlen stehen über dem Tabellenkopf in Zeile { $row } und fehlen in der Tabelle. Prüfen Sie das Original, bevor Sie Zeilen addieren.
header-rows-joined = Die Spaltennamen verbinden die Kopfzeilen { $first } bis { $last }.
sections-became-column = Zwischenüberschriften wurden zu { $columns }.
tables-left-unread = Nur die ersten { $most } Tabellen dieses Blatts oder dieser Datei wurden gelesen.
columns-named-alike = { $columns }: Der Tabellenkopf unterscheidet diese Spalten nicht. Sehen Sie im Original nach, bevor Sie sie verwenden.
columns-unnamed = { $columns }: Der Tabellenkopf nennt keinen Namen. Sehen Sie im Original nach, bevor Sie diese Zahlen verwenden.
percent-cells-are-fractions = { $columns }: Das Blatt zeigt Prozentwerte, die hier Brüche sind: 0,25 ist 25 %.
percent-cells-among-numbers = { $columns }: Manche Zellen zeigen Prozentwerte und sind hier Brüche ({ $held } ist { $shown } %), andere sind einfache Zahlen. Addieren oder vergleichen Sie beide nicht.
durations-in-hours = { $columns }: Zeitspannen wurden als Stunden gelesen; 36:30 ist 36,5.
shown-in-thousands = { $columns }: Das Blatt zeigt diese Zahlen in Tausend oder Millionen. Hier stehen sie ungekürzt; eine Einheit im Tabellenkopf gilt daher vielleicht nicht.
formulas-without-results =
    { $columns }: { $cells ->
        [one] 1 Formel wurde
       *[other] { $cells } Formeln wurden
    } ohne Ergebnis gespeichert und als leer gelesen. Berechnen Sie die Werte aus den anderen Spalten, oder öffnen Sie das Original in einer Tabellenkalkulation.
total-does-not-add-up = Zeile { $row } ({ $label }) klingt nach einer Summe, aber die Zeilen ergeben sie nicht. Sie ist nicht als Summe markiert: Lassen Sie sie beim Addieren aus, falls sie eine ist.
parts-differ-from-total = { $columns }: Die Zeilen ergeben nicht die Summe, die die Tabelle nennt. In „{ $name }“ ergeben sie { $parts }, bei { $label } steht { $total }. Zeilen können fehlen oder sich überschneiden: Zitieren Sie die Summenzeile, und prüfen Sie die Zeilen vor dem Addieren.
parts-guessed = { $parts } scheinen Teil von { $wholes } zu sein, ohne diesen Wert zu ergeben, und sind in is_total markiert, damit nichts doppelt zählt. Prüfen Sie das, bevor Sie Zeilen addieren.
indents-unexplained = Die unter { $labels } eingerückten Zeilen ergeben nicht diesen Wert; ob sie ihn wiederholen, ist unklar. Wählen Sie Zeilen nach ihrer Bezeichnung, und addieren Sie nicht alle.
rows-outside-total = { $labels } gehören nicht zur Summe { $label } und können sie wiederholen oder etwas anderes messen. Wählen Sie Zeilen nach ihrer Bezeichnung, und addieren Sie nicht alle.
rows-differ-in-unit = Zeilen wie { $labels } messen etwas anderes als die übrigen. Wählen Sie Zeilen nach ihrer Bezeichnung, und addieren Sie nicht alle.
row-may-be-total = Zeile { $row } ({ $label }) ist fast die Summe der übrigen Zeilen. Sie ist nicht als Summe markiert: Falls sie eine ist, gehört sie in keine Summe.
section-may-repeat = Der Block { $labels } liest sich wie die Summe der anderen, aber sie ergeben ihn nicht; er ist deshalb nicht als Summe markiert. Filtern Sie nach „{ $by }“.
no-grand-total = Die Tabelle zählt { $labels } nicht zusammen; sie messen vielleicht Verschiedenes. row_parent unterscheidet ihre Zeilen.
units-in-column = Die Zeilen haben verschiedene Einheiten ({ $units }): Filtern oder gruppieren Sie nach „{ $by }“.
table-goes-on = In Zeile { $row } beginnt ein weiterer Block mit denselben Spalten, der diesen vielleicht fortsetzt. Eine Summe über diesen Block lässt ihn aus.
table-began-earlier = In Zeile { $row } beginnt ein Block mit denselben Spalten, den dieser vielleicht fortsetzt. Eine Summe über diesen Block lässt ihn aus.
dittos-resolved = { $columns }: Wiederholungszeichen wurden durch den Wert darüber ersetzt.
gaps-may-be-groups = { $columns } ist in { $count } der Zeilen leer; sie gehören vielleicht zum Namen darüber. Sie wurden nicht aufgefüllt und fehlen deshalb, wenn Sie danach filtern oder gruppieren.
about-row-level = Die Tiefe der Zeile unter Summen und ihren Teilen; 0 ist die oberste.
about-row-parent = Die Bezeichnung der Zeile, von der diese ein Teil ist.
