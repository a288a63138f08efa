and-more = { $shown } und { $count } weitere
# In the dative: "in", "vor", "nach".
duration =
    { $unit ->
        [day] { $count } Tagen
        [hour] { $count } Stunden
        [minute] { $count } Minuten
       *[second] { $count ->
            [one] einer Sekunde
           *[other] { $count } Sekunden
        }
    }
did-you-mean = Meinten Sie { $names }?
the-columns-are = Die Spalten heißen { $names }.
unknown-column = Es gibt keine Spalte „{ $name }“.
invalid-settings = Eine Einstellung ist ungültig. { $problems }.
server-busy = Der Server ist ausgelastet. Versuchen Sie es in ein paar Sekunden wieder.
work-timed-out = Die Berechnung wurde nach { $seconds } s abgebrochen. Fragen Sie weniger auf einmal ab.
worker-died = Die Berechnung brauchte mehr Speicher als die erlaubten { $megabytes } MB. Versuchen Sie es noch einmal, und fragen Sie sonst weniger auf einmal ab.
cache-entry-damaged = Eine gespeicherte Kopie ist beschädigt. Versuchen Sie es noch einmal.
saved-copy = Dies ist eine Kopie von vor { $age }, weil die Quelle gerade nicht erreichbar ist. { $cause }
cache-unusable = Der Server kann die Tabelle nicht ablegen: Sein Zwischenspeicher ist voll, zu klein oder nicht beschreibbar. Versuchen Sie es später wieder.
own-fault = Dem Server ist ein Fehler unterlaufen; er hat ihn aufgezeichnet. Versuchen Sie eine andere Tabelle oder etwas Einfacheres.
bad-arguments = Die Adresse oder die Eingabe enthält einen Wert, der nicht passt.
too-many-calls = Von dieser Adresse kommen zu viele Anfragen. Versuchen Sie es in { $seconds } s wieder.
request-too-large = Die Anfrage ist zu groß.
request-not-understood = Der Server versteht die Anfrage nicht. Laden Sie die Seite neu.
file-being-prepared = Die Datei wird vorbereitet: { $status }. Versuchen Sie es gleich noch einmal.
beyond-the-budget = Die Berechnung braucht mehr Speicher, als dieser Server hat (insgesamt { $megabytes } MB). Fragen Sie weniger auf einmal ab, etwa weniger Jahre, Spalten oder Zeilen.
client-left = Die Berechnung wurde beendet, weil die Verbindung geschlossen wurde.
date-day = { $day }.{ $month }.{ $year }
date-moment = { $day }, { $time } Uhr
date-week = KW { $week }/{ $year }
date-month =
    { $number ->
        [1] Januar
        [2] Februar
        [3] März
        [4] April
        [5] Mai
        [6] Juni
        [7] Juli
        [8] August
        [9] September
        [10] Oktober
        [11] November
        [12] Dezember
       *[other] { $month } /
    } { $year }
date-quarter = Q{ $quarter }/{ $year }
