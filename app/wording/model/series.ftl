not-a-series = This is no series: no name of a dataset, file, sheet or column gives its rows their years. Call again without years.
column-missing-in-parts = { $columns }: missing in { $parts }, and null in those rows.
years-of-one-of-several =
    These are only the years of "{ $name }". Beside it there are also { $others }. { $kind ->
        [table] Name the one that you mean as table.
       *[file] Name the one that you mean as resource_id.
    } { $advice }
keys-across-reform = { $columns }: the LOR reform of 2021 redrew these areas, and { $parts } has the old keys, so no area can be followed across it. Group by district, or convert the old years by joining lor_crosswalk(plr_id_2019, plr_id_2021, resident_share, area_share).
or-stack-years = years=[{ $first }, { $last }] stacks only the years of this one.
or-stack-all =
    Or stack all with { $kind ->
        [table] table="*"
       *[file] resource_id="*"
    }.
