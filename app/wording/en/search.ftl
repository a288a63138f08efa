unknown-filter-value = No dataset has "{ $typed }" there. Try one of { $values }.
hits-name-no-year = The best hits name no year; look into them to see whether they cover { $year }.
no-hit-of-that-year =
    Nothing on this topic is dated { $year }, so the { $instead ->
        [newest] newest
       *[nearest] nearest
    } years come first.
words-not-mentioned = No dataset mentions { $words }.
nothing-fits =
    Nothing fits this query well{ $hits ->
        [0] .
       *[other] ; the hits below match only a part of it.
    }
search-too-long = The query has { $count } characters; the most is { $most }. A few words work best.
