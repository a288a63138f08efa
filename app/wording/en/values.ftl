dates-settled-by-year = { $columns }: dates like "{ $example }" were read as { $read } and not as { $other }, which fits the dataset's year.
value-ambiguous = { $columns }: values like "{ $example }" were read as { $read } and not as { $other }; nothing in the file settles which is meant.
in-berlin-time = { $columns }: converted to Berlin's local time.
excel-day-numbers = { $columns }: Excel day numbers; { $example } was read as { $read }.
mixed-decimal-marks = { $columns }: decimal commas and decimal points are mixed; each value was read by its own form.
mark-settled = { $columns }: values like "{ $example }" were read as { $read } and not as { $other }.
numbers-and-words = { $columns }: numbers and words are mixed, so it stays text.
number-twin =
    "{ $name }" is text because of { $count ->
        [one] 1 cell
       *[other] { $count } cells
    } such as { $examples }. "{ $twin }" has its numbers, and is empty for those.
zero-restored = { $columns }: a lost leading zero was restored.
placeholders =
    { $columns }: { $cells ->
        [one] 1 placeholder cell
       *[other] { $cells } placeholder cells
    } with "{ $mark }" read as empty, not as 0, and so left out of sums and means.
numbers-in-brackets = { $columns }: numbers in brackets, such as { $example }, were read without them. In official statistics they are of limited reliability; in accounts they may be negative.
note-marks-dropped = { $columns }: the marks after numbers such as "{ $example }" were left out; the table's footnotes explain them.
may-stand-for-missing = { $columns }: { $mark } may stand for a missing value, but was kept as a number (cells: { $cells }). Leave it out of sums and means if it does.
