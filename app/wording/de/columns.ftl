residents = Einwohner
foreign-residents = Ausländische Einwohner
residents-with-migration-background = Einwohner mit Migrationshintergrund
people-by-sex =
    { $sex ->
        [m] { $people }, männlich
       *[w] { $people }, weiblich
    }
people-aged = { $people } von { $start } bis unter { $end } Jahren
people-in-broad-band = { $people } von { $start } bis unter { $end } Jahren (grobe Gruppen)
reference-month = Berichtsmonat, als JJJJMM
part-of-prognoseraum = die zwei Ziffern des Prognoseraums; nur im Bezirk eindeutig
part-of-bezirksregion = die zwei Ziffern der Bezirksregion; allein nicht eindeutig
part-of-planungsraum = die zwei Ziffern des Planungsraums; allein nicht eindeutig, anders als RAUMID
inner-or-outer-city = Stadtraum
inner-city = innere Stadt
outer-city = äußere Stadt
two-sets-of-age-bands = { $columns }: eine zweite Einteilung nach Alter, mit denselben Menschen wie E_E00_01 und die folgenden. Addieren Sie die beiden nie.
areas =
    { $kind ->
        [bezirk] Bezirke
        [ortsteil] Ortsteile
        [prognoseraum] Prognoseräume
        [bezirksregion] Bezirksregionen
        [planungsraum] Planungsräume
       *[postcode] Postleitzahlgebiete
    } { $edition ->
        [lor2021] (LOR 2021)
        [lor2019] (LOR bis 2020)
       *[none] {""}
    }
area-kind =
    { $kind ->
        [bezirk] Bezirk
        [ortsteil] Ortsteil
        [prognoseraum] Prognoseraum
        [bezirksregion] Bezirksregion
        [planungsraum] Planungsraum
       *[postcode] Postleitzahl
    }
lor-edition =
    { $edition ->
        [lor2021] LOR 2021
       *[lor2019] LOR bis 2020
    }
holds-lor-keys = { $columns }: Schlüssel der Ebene { area-kind }, { lor-edition }.
meaning-lor-key = Schlüssel der Ebene { area-kind }, { lor-edition }; die ersten zwei Ziffern sind der Bezirk
meaning-area-key = { area-kind }
meaning-district = Bezirk
evidence-header = ihre Überschrift
evidence-title = der Titel der Tabelle
evidence-totals-are-sums = ihre Summenzeilen sind die Summen ihrer Teile
evidence-totals-are-no-sums = ihre Gesamtzeilen sind nicht die Summen ihrer Teile
evidence-quotient = sie ist „{ $numerator }“ geteilt durch „{ $denominator }“
evidence-unit-in-caption = eine Zeile über der Tabelle nennt ihre Einheit
about-is-total = wahr für eine Zeile, die andere zusammenfasst
about-table-name = die Tabelle, aus der die Zeile stammt
about-feature-id = die Kennung des Objekts, sonst seine Zeilennummer
about-geometry-type = Art der Geometrie (GeoJSON)
about-geometry = Koordinaten wie in GeoJSON, WGS84
about-lon = Längengrad eines Punkts im Objekt, WGS84
about-lat = Breitengrad dieses Punkts
about-area = gemessene Fläche eines Polygons
about-length = gemessene Länge einer Linie
about-located = das Gebiet, in dem lon/lat liegt
label-table = Tabelle
label-area = Fläche
label-length = Länge
code-means = { $code } = { $meaning }
in-unit = in { $unit }
never-adds-up =
    { $statistic ->
        [rate] eine Rate: lässt
        [share] ein Anteil: lässt
        [mean] ein Mittelwert: lässt
        [median] ein Median: lässt
        [index] ein Index: lässt
       *[other] lässt
    } sich nicht addieren
adds-up =
    { $how ->
        [flow] lässt sich addieren
        [stock] ein Bestand: lässt sich über Gebiete addieren, nicht über die Zeit
       *[totals] ergibt addiert die Summenzeilen
    }
span = { $least } bis { $most }
in-both-languages = { $de }
evidence-known-code = ihr Kürzel in den Dateien des Amts für Statistik
evidence-standardised = ihre Werte haben den Mittelwert 0 und die Standardabweichung 1
