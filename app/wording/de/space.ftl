spatial-function-unknown = Die räumliche Funktion { $name } gibt es nicht. Es gibt: { $known }. Jedes geom liegt schon im selben Koordinatensystem, Längen sind Meter und Flächen m².
advice-not-a-geometry = Räumliche Funktionen brauchen Geometrien: das geom einer Tabelle, ST_Point(lon, lat) oder place('…').
not-a-geometry = Eine räumliche Funktion hat etwas bekommen, das keine Geometrie ist.
not-a-point = ST_X und ST_Y brauchen einen Punkt. Für eine Linie oder Fläche: ST_X(ST_Centroid(geom)).
point-not-in-degrees = ST_Point braucht Länge und Breite in Grad, etwa ST_Point(13.41, 52.52), und hat { $lon }, { $lat } bekommen. Eine Tabelle mit Koordinaten hat ihre Punkte in geom.
place-needs-a-name = place() braucht einen Namen in einfachen Anführungszeichen, etwa place('Sonnenallee 100'), und keine Spalte.
natural-join-with-geom = Ein NATURAL JOIN würde auch über geom verbinden. Nennen Sie die Spalten mit USING (…).
shapes-repaired = { $count ->
    [one] Eine Geometrie ist so, wie sie veröffentlicht wurde, ungültig (etwa ein Umriss, der sich selbst kreuzt) und wurde
   *[other] { $count } Geometrien sind so, wie sie veröffentlicht wurden, ungültig (etwa Umrisse, die sich selbst kreuzen) und wurden
  } für die räumlichen Funktionen repariert.
no-such-place = In Berlin heißt keine Adresse, keine Straße, kein Platz, keine Haltestelle und kein Gebiet „{ $name }“.
several-places = „{ $name }“ kann mehrere Orte meinen: { $places }. Nennen Sie einen davon.
too-many-places = Eine Abfrage kann bis zu { $most } Orte mit je bis zu { $characters } Zeichen nennen.
place-taken = Für „{ $name }“ steht { $label }{ $shape ->
    [street] , und zwar mit den Punkten der Adressen, nicht als Linie.
    [area] , mit dem ganzen Umriss.
   *[point] .
  }
place-guessed = Kein Ort heißt genau so. { $taken }
places-unavailable = { $source ->
    [addresses] Adressen und Straßen
    [stations] Haltestellen
   *[areas] Einige Gebiete
  } lassen sich gerade nicht durchsuchen. { $cause }
places-not-searched = { $source ->
    [addresses] Adressen und Straßen
    [stations] Haltestellen
   *[areas] Einige Gebiete
  } ließen sich gerade nicht durchsuchen; ein Ort dieses Namens kann also fehlen.
crosswalk-estimates = Zahlen, die zwischen den Planungsräumen bis 2020 und denen seit 2021 umgerechnet werden, sind eine Schätzung. resident_share folgt den Wohnorten von 2018: Für Einwohner ist das recht genau, für alles andere grob.
crosswalk-by-area = Die Einwohner je Block sind nicht verfügbar. resident_share ist deshalb nur der Flächenanteil und eine viel gröbere Schätzung. { $cause }
status-crosswalk = Die beiden Fassungen der Planungsräume werden verglichen
