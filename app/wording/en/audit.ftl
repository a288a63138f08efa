editions-differ =
    { $left } has keys of the { lor-edition } and { $right } of the { $edition ->
        [lor2021] LOR until 2020
       *[lor2019] LOR 2021
    }; the editions share no keys. Join by Bezirk (the first two digits), or use data of one edition.
keys-without-partner =
    { $lost } of the { $count } join keys of { $own } ({ $keys }) find no partner in { $other }, such as { $examples }. Their rows { $fate ->
        [kept] get nulls from it
       *[dropped] are left out
    }. { $cause }
rows-multiply = Join keys repeat in both { $left } and { $right }, so rows multiply and sums and counts grow with them. Aggregate each side to one row per key first.
join-not-checked = A join could not be checked for keys without a partner; compare row counts before and after it.
