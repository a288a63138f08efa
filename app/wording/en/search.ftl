unknown-filter-value = No dataset has "{ $typed }" there. Try one of { $values }.
hits-name-no-year = The best hits name no year; look into them to see whether they cover { $year }.
no-hit-of-that-year =
    Nothing on this topic is dated { $year }, so the { $instead ->
        [newest] newest
       *[nearest] nearest
    } years come first.
words-not-mentioned = No dataset mentions { $words }.
tables-not-indexed-yet = The server has just started, and does not yet look inside tables. Search again in a few seconds.
nothing-fits =
    Nothing fits this query well{ $hits ->
        [0] .
       *[other] ; the hits below match only a part of it.
    }
search-too-long = The query has { $count } characters; the most is { $most }. A few words work best.
word-corrected = No dataset mentions "{ $typed }", so it was taken for { $others }.
filters-leave-nothing =
    The filter on { $filters } leaves { $hits ->
        [0] no hit
       *[other] only hits that match a part of the query
    }. Without filters, there { $unfiltered ->
        [one] is 1 hit
       *[other] are { $unfiltered } hits
    }.
filter-name =
    { $filter ->
        [organization] publisher
        [modified_since] date of change
        [readable] readability
       *[other] { $filter }
    }
publisher-has-offices = This is the publisher "{ $name }" alone. Listed apart from it: { $others }.
availability =
    { $access ->
        [opens] opened on { $day }
        [dead] dead link on { $day }
        [unreachable] its host failed on { $day }
        [unreadable] could not be read on { $day }
        [picture] map picture, no data
        [other] documents or pages, no table
       *[untried] not tried yet
    }
matched-table = { $kind } "{ $name }"
matched-title = title "{ $text }"
matched-column = column "{ $column }"
matched-description = column "{ $column }" ({ $text })
matched-value = "{ $text }" in column "{ $column }"
extent-rows =
    { $count ->
        [one] 1 row
       *[other] { $count } rows
    }
rows-by-area =
    by { $area ->
        [bezirk] Bezirk
        [ortsteil] Ortsteil
        [prognoseraum] Prognoseraum
        [bezirksregion] Bezirksregion
        [planungsraum] Planungsraum
       *[postcode] postcode
    }
