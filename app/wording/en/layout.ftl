lor-key-joined = { $columns } was put together from the four parts of the LOR key.
text-around-table =
    { $place ->
        [above] Above
        [within] Within
       *[below] Below
    } the table: { $lines }
repeated-headers-dropped =
    Dropped { $count ->
        [one] 1 row
       *[other] { $count } rows
    } in which the header is repeated.
another-table-below = Another table starts in row { $row }; it is not part of this one.
label-within-table = Label within the table: { $labels }.
sections-differ-in-unit = The table stacks blocks in different units ({ $labels }): filter on the section column.
budget-frame-dropped = Dropped the first and last record, which frame the export and hold no data.
filled-downwards = { $columns }: the file names each group on its first row only; it was filled downwards.
table-empty = The table is empty.
no-header = No header row was found, so the columns are numbered and the first row counts as data.
header-rows-joined = Column names join the header rows { $first } to { $last }.
sections-became-column = Rows that only label a section became the column { $columns }.
total-does-not-add-up = Row { $row } ({ $label }) reads like a total, but the rows do not add up to it.
rows-repeat-parts =
    { $count ->
        [one] 1 row
       *[other] { $count } rows
    } starting with "davon" or "darunter" repeat parts of other rows.
