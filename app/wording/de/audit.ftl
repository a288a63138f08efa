editions-differ =
    { $left } hat Schlüssel der { lor-edition } und { $right } der { $edition ->
        [lor2021] LOR bis 2020
       *[lor2019] LOR 2021
    }; die Fassungen haben keine gemeinsamen Schlüssel. Verknüpfen Sie über den Bezirk (die ersten zwei Ziffern), oder nehmen Sie Daten einer Fassung.
keys-without-partner =
    { $lost } der { $count } Schlüssel von { $own } ({ $keys }) finden in { $other } keinen Partner, etwa { $examples }. Ihre Zeilen { $fate ->
        [kept] bleiben dort leer
       *[dropped] fallen weg
    }. { $cause }
rows-multiply = Die Schlüssel wiederholen sich in { $left } und in { $right }; dadurch vervielfachen sich Zeilen, Summen und Anzahlen. Fassen Sie jede Seite zuerst zu einer Zeile je Schlüssel zusammen.
join-not-checked = Eine Verknüpfung ließ sich nicht auf Schlüssel ohne Partner prüfen; vergleichen Sie die Zahl der Zeilen davor und danach.
