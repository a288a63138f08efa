advice-text-as-number = A text column is used as a number or date. Keys are text: compare them with quoted values ('01').
advice-division-by-zero = Divide by nullif(x, 0) to get null for those rows.
advice-group-by = List every column that is not aggregated in GROUP BY, or write GROUP BY ALL.
advice-ambiguous-column = Put the table's alias before the column.
advice-unknown-table = The query names a table that it was not given.
advice-syntax = Put column names with spaces or signs in double quotes ("Ist 2014") and text in single quotes.
advice-no-spatial-functions = There are no spatial functions. Use lon, lat, area_m2, length_m, geo_bezirk_id, geo_plr_id and distance_m().
query-out-of-memory = The query needs more memory than a query may have. Filter or aggregate earlier, and check the join conditions.
query-failed = The query cannot run. The database says: { $report }
date-out-of-range = "{ $name }" has a date outside the years 1 to 9999.
only-one-select = Only one read-only SELECT can run here: no second statement, and no files, settings or changes.
advice-pivot = A PIVOT needs its values listed: ON jahr IN (2023, 2024).
query-not-checkable = The query cannot be checked in this form; write it in plainer SQL.
advice-describe = {""}
function-not-available = { $name }() is not available. A query sees only its own tables.
unknown-column-in = There is no column "{ $name }" in { $table }.
advice-text-in-quotes = Text goes in single quotes.
unknown-table = There is no table "{ $name }". Known here: { $known }.
totals-aggregated =
    { $name } has { $count ->
        [one] 1 total row
       *[other] { $count } total rows
    }, and the query aggregates them with the rows that they add up. Add WHERE NOT is_total.
column-corrected = Corrected the column "{ $typed }" to "{ $name }".
result-too-large = The result is larger than { $megabytes } MB. Select fewer columns, or aggregate.
result-not-finite = { $columns }: an infinite or undefined result is shown as empty.
result-too-long-for-file = The result has { $count } rows, and a file may have { $most }. Filter or aggregate.
sql-too-long = The query has { $count } characters; the most is { $most }.
too-many-tables = A query can use up to { $most } tables.
aliases-not-plain = Tables need distinct plain names, such as "e" or "kitas".
