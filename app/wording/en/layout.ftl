lor-key-joined = { $columns } was put together from the four parts of the LOR key.
text-around-table =
    { $place ->
        [above] Above
        [within] Within
        [apart] Apart from
       *[below] Below
    } the table: { $lines }
repeated-headers-dropped =
    Dropped { $count ->
        [one] 1 row
       *[other] { $count } rows
    } in which the header is repeated.
another-table-below = Another table starts in row { $row }; it is not part of this one.
label-within-table = Label within the table: { $labels }.
sections-differ-in-unit = The table stacks blocks in different units ({ $labels }): filter on "{ $by }".
budget-frame-dropped = Dropped the first and last record, which frame the export and hold no data.
filled-downwards = { $columns }: the file names each group on its first row only; it was filled downwards.
table-empty = The table is empty.
no-header = No header row was found, so the columns are numbered and the first row counts as data.
figures-above-header = { $count } rows with figures stand above the header in row { $row }, and are not in the table. Look at the original before adding rows.
header-rows-joined = Column names join the header rows { $first } to { $last }.
sections-became-column = Rows that only label a section became { $columns }.
tables-left-unread = Only the first { $most } tables of this sheet or file were read.
columns-named-alike = { $columns }: the header does not tell these columns apart. Look at the original before using them.
columns-unnamed = { $columns }: the header gives no name. Look at the original before using these numbers.
percent-cells-are-fractions = { $columns }: the sheet shows percentages, which are fractions here: 0.25 is 25 %.
percent-cells-among-numbers = { $columns }: some cells are shown as percentages and are fractions here ({ $held } is { $shown } %), and others are plain numbers. Do not add or compare the two.
durations-in-hours = { $columns }: durations were read as hours; 36:30 is 36.5.
shown-in-thousands = { $columns }: the sheet shows these numbers in thousands or millions. They are given in full here, so a unit in the header may not apply.
formulas-without-results =
    { $columns }: { $cells ->
        [one] 1 formula was
       *[other] { $cells } formulas were
    } saved without a result, and read as empty. Compute the values from the other columns, or open the original in a spreadsheet.
total-does-not-add-up = Row { $row } ({ $label }) reads like a total, but the rows do not add up to it. It is not marked as one: leave it out of sums if it is.
parts-differ-from-total = { $columns }: the rows do not add up to the table's own total. In "{ $name }" they give { $parts }, and { $label } says { $total }. Rows may be missing or overlap: quote the total row, and check the rows before adding them.
parts-guessed = { $parts } seem to be part of { $wholes } without adding up to it, and are marked in is_total so as not to count twice. Check this before adding rows.
indents-unexplained = The rows indented under { $labels } do not add up to it, so it is unclear whether they repeat it. Choose rows by their label, and do not add them all.
rows-outside-total = { $labels } are not part of the total { $label }, and may repeat it or measure something else. Choose rows by their label, and do not add them all.
rows-differ-in-unit = Rows such as { $labels } measure something else than the others. Choose rows by their label, and do not add them all.
row-may-be-total = Row { $row } ({ $label }) is nearly the sum of the other rows. It is not marked as a total: leave it out of sums if it is one.
section-may-repeat = The block { $labels } reads like the total of the others, but they do not add up to it, so it is not marked as one. Filter on "{ $by }".
no-grand-total = The table does not add { $labels } together, and they may measure different things. row_parent tells their rows apart.
units-in-column = The rows have different units ({ $units }): filter or group on "{ $by }".
table-goes-on = Another block with the same columns starts in row { $row }, and may continue this one. A sum over this block leaves it out; a table name that ends in "block *" stacks them.
table-began-earlier = A block with the same columns starts in row { $row }, and this one may continue it. A sum over this block leaves it out; a table name that ends in "block *" stacks them.
dittos-resolved = { $columns }: ditto marks were replaced by the value above them.
gaps-may-be-groups = { $columns } is empty in { $count } of the rows, which may belong to the name above them. They were not filled, so a filter or grouping on it leaves them out.
about-row-level = The row's depth among totals and their parts; 0 is the top.
about-row-parent = The label of the row that this one is a part of.
