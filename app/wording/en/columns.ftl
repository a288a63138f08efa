residents = residents
foreign-residents = foreign residents
residents-with-migration-background = residents with a migration background
people-by-sex =
    { $sex ->
        [m] male { $people }
       *[w] female { $people }
    }
people-aged = { $people } aged { $start } to under { $end }
people-in-broad-band = { $people } aged { $start } to under { $end } (broad bands)
reference-month = reference month, as YYYYMM
part-of-prognoseraum = the Prognoseraum's two digits; unique only within a Bezirk
part-of-bezirksregion = the Bezirksregion's two digits; not unique by themselves
part-of-planungsraum = the Planungsraum's two digits; not unique by themselves, so join on RAUMID
inner-or-outer-city = part of the city
inner-city = inner city
outer-city = outer city
two-sets-of-age-bands = { $columns }: a second set of age bands, over the same people as E_E00_01 and its like. Never add the two sets.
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
       *[postcode] Postcode
    }
lor-edition =
    { $edition ->
        [lor2021] LOR 2021
       *[lor2019] LOR until 2020
    }
holds-lor-keys = { $columns }: { area-kind } keys of the { lor-edition }.
meaning-lor-key = { area-kind } key, { lor-edition }; its first two digits are the Bezirk
meaning-area-key = { area-kind }
meaning-district = Bezirk
evidence-header = its header
evidence-title = the table's title
evidence-totals-are-sums = its total rows are the sums of their parts
evidence-totals-are-no-sums = its total rows are not the sums of their parts
evidence-quotient = it is "{ $numerator }" divided by "{ $denominator }"
evidence-unit-in-caption = a line above the table gives its unit
about-is-total = true for a row that adds up other rows
about-table-name = the stacked table that the row is from
about-feature-id = the feature's id, or else its row number
about-geometry-type = GeoJSON type
about-geometry = GeoJSON coordinates, WGS84
about-lon = longitude of a point inside the feature, WGS84
about-lat = latitude of that point
about-area = measured area of a polygon
about-length = measured length of a line
about-located = the area in which lon/lat lies
label-table = Table
label-area = Area
label-length = Length
code-means = { $code } = { $meaning }
in-unit = in { $unit }
never-adds-up =
    { $statistic ->
        [rate] a rate: does
        [share] a share: does
        [mean] a mean: does
        [median] a median: does
        [index] an index: does
       *[other] does
    } not add up
adds-up =
    { $how ->
        [flow] adds up
        [stock] a stock: adds up over areas, not over time
       *[totals] adds up to the total rows
    }
span = { $least } to { $most }
in-both-languages = { $en }
evidence-known-code = its code in the statistics office's files
evidence-standardised = its values have a mean of 0 and a standard deviation of 1
