placeholders =
    { $columns }: { $cells ->
        [one] 1 placeholder cell
       *[other] { $cells } placeholder cells
    } with "{ $mark }" read as null, not as 0, and so left out of sums and means.
