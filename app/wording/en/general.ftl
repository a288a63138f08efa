and-more = { $shown } and { $count } more
duration =
    { $unit ->
        [day] { $count } days
        [hour] { $count } hours
        [minute] { $count } minutes
       *[second] { $count ->
            [one] 1 second
           *[other] { $count } seconds
        }
    }
did-you-mean = Did you mean { $names }?
the-columns-are = The columns are { $names }.
unknown-column = There is no column "{ $name }".
invalid-settings = A setting is not valid. { $problems }.
server-busy = The server is busy. Try again in a few seconds.
work-timed-out = The work was stopped after { $seconds } s. Ask for less at once.
worker-died = The work needed more memory than the { $megabytes } MB that it may have. Try once more; if it happens again, ask for less at once.
cache-entry-damaged = A saved copy is damaged. Try again.
saved-copy = This is a saved copy, { $age } old, since the source cannot be fetched now. { $cause }
cache-unusable = The server cannot keep the table: its cache is full, too small or not writable. Try again later.
own-fault = The server met a fault of its own, which it has logged. Try another table or something simpler.
bad-arguments = The address or the input has a value that does not fit.
too-many-calls = Too many calls from this address. Try again in { $seconds } s.
request-too-large = The request is too large.
request-not-understood = The server does not understand the request. Reload the page.
file-being-prepared = The file is being prepared: { $status }. Try again in a moment.
beyond-the-budget = The work needs more memory than this server has ({ $megabytes } MB in all). Ask for less at once, such as fewer years, columns or rows.
client-left = The work was stopped, since the connection was closed.
date-day = { $year }-{ $month }-{ $day }
date-moment = { $day } { $time }
date-week = { $year }-W{ $week }
date-month = { $year }-{ $month }
date-quarter = { $year }-Q{ $quarter }
