editions-differ =
    { $left } has keys of the { lor-edition } and { $right } of the { $edition ->
        [lor2021] LOR until 2020
       *[lor2019] LOR 2021
    }; the editions share no keys. Convert Planungsräume with the table lor_crosswalk(plr_id_2019, plr_id_2021, resident_share, area_share), or join by Bezirk with bezirk_id(key).
keys-without-partner =
    { $lost } of the { $count } join keys of { $own } ({ $keys }) find no partner in { $other }, such as { $examples }. Their rows { $fate ->
        [kept] get nulls from it
       *[dropped] are left out
    }. { $cause }
statistic =
    { $statistic ->
        [rate] a rate
        [share] a share
        [mean] a mean
        [median] a median
        [index] an index
       *[other] a rate or the like
    }
rate-aggregated =
    { $columns } is { $what }, and its { $function ->
        [sum] sum
        [avg] plain average
       *[median] median
    } over up to { $count } rows of different weight is not the value of their whole. { $advice }
divide-the-sums = Divide the sum of "{ $numerator }" by that of "{ $denominator }".
total-rows-have-it = The table's total rows have the true values.
another-table-may-have-it = Another table of the file may have it: { $tables }.
weight-by-size = Compute it from the counts behind it, or weight each row by its size.
quotient-aggregated =
    The query takes the { $function ->
        [sum] sum
       *[avg] plain average
    } of up to { $count } rates or means that it computed itself, of which one stands for { $spread } times as much as another. That is not the rate of their whole: add up the counts first, then divide.
code-aggregated =
    { $columns } is { $role ->
        [key] an id
        [time] a time
       *[category] a code
    }, not an amount, so its { $function ->
        [sum] sum
       *[avg] mean
    } means nothing. Count the rows, or group by it.
stock-over-time = { $columns } is a stock, and is summed over up to { $count } values of "{ $time }", which counts the same people or things once for each year or date. Group by "{ $time }", or pick one.
join-repeats-values =
    The join repeats rows: { $rows } rows of { $columns } are taken { $times } times, so that over all groups its { $function ->
        [sum] sum
       *[avg] mean
    } is { $wrong } and not { $right }. Aggregate the other table to one row per key before joining.
rows-of-table = { $count } rows of { $table }
join-counts-pairs = Rows of each joined table have several partners, so rows multiply: the count is of { $count } pairs, made of { $tables }. Count DISTINCT keys, or use EXISTS.
totals-with-parts =
    { $count ->
        [one] 1 total row
       *[other] { $count } total rows
    } ({ $examples }) { $count ->
        [one] is
       *[other] are
    } aggregated together with the rows that { $count ->
        [one] it adds
       *[other] they add
    } up, which counts those twice. Keep only rows that are NOT is_total.
totals-of-several-levels = { $count } total rows of several levels ({ $examples }) are aggregated, though some of them include others. Take one level, or the rows that are NOT is_total.
totals-ranked =
    { $count ->
        [one] 1 total row
       *[other] { $count } total rows
    } ({ $examples }) { $count ->
        [one] stands
       *[other] stand
    } in the result beside the rows that { $count ->
        [one] it adds
       *[other] they add
    } up, as if one of them. Keep only rows that are NOT is_total.
part-of-sum = "{ $label }" { $amount }
kinds-mixed =
    { $columns } is aggregated over { $kind ->
        [side] income and spending
        [vote] different votes
       *[unit] blocks in different units
    }, which "{ $name }" tells apart ({ $parts }). Filter or group by it.
budget-titles-mixed = { $columns } is aggregated over income ({ $income }) and spending ({ $spending }). A "{ $name }" that starts with 0 to 3 is income, and one with 4 to 9 spending.
values-suppressed =
    { $columns }: { $exact ->
        [yes] { $count }
       *[no] up to { $count }
    } of the { $total } values in the sum are suppressed or missing ({ $marks }) and left out, so the true sum is higher.
period-incomplete =
    The { $unit ->
        [week] week
        [month] month
        [quarter] quarter
       *[year] year
    } { $period } is incomplete: the data { $edge ->
        [last] ends with
       *[first] starts with
    } { $day } and covers about { $share }% of it, so it cannot be compared with whole ones. { $advice }
period-lacks-days =
    { $period } lacks { $count ->
        [one] 1 day
       *[other] { $count } days
    }
days-missing = Days are missing from the daily series, the first on { $first }, so these figures are too low: { $periods }. Compare means, or the same days.
months-uneven = The data runs from { $first } to { $last }, so some months are counted for { $most } years and others for { $fewest }. Take whole years.
axes-swapped = Latitude and longitude are swapped in { $function }(), which puts the place far outside Berlin. The order is longitude (about 13), then latitude (about 52).
axes-swapped-in-condition = Latitude and longitude are swapped in { $condition }. Berlin's longitude is about 13, and its latitude about 52.
point-for-shape =
    The distance is to one point of each { $kind ->
        [line] line
       *[area] area
    }, and not to its shape, though a quarter of them reach { $metres } m or more. Use ST_Distance or ST_DWithin on geom.
positions-misplaced =
    { $count ->
        [one] 1 row lies
       *[other] { $count } rows lie
    } up to { $kilometres } km outside the district that "{ $name }" gives, so their position or their district is wrong. Compare geo_bezirk_id with bezirk_id("{ $name }").
editions-joined-by-name =
    { $left } has areas of the { lor-edition } and { $right } of the { $edition ->
        [lor2021] LOR until 2020
       *[lor2019] LOR 2021
    }, and they are matched by name; but an area that kept its name need not have kept its outline. Convert the keys with the table lor_crosswalk, or compare districts.
keys-never-match =
    { $matched ->
        [0] None
       *[other] Only { $matched }
    } of the { $count } keys of { $own }, such as "{ $example }", match one of { $other }, such as "{ $partner }". { $cause }
not-audited = The query could not be fully checked. See for yourself that it sums no total rows, rates or rows that a join repeats, and that its keys match.
compare-the-same-days = Compare the same days of each year.
leave-the-period-out = Leave it out.
join-repeats-subtotals = The join repeats the rows of a subquery, so that a value of "{ $name }" is taken up to { $most } times. Aggregate both sides to the same key before joining.
join-without-condition = No condition joins the two tables, so each of the { $count } groups has all of this table's rows. Say with ON which rows belong together.
base-without-cases = The sum of { $columns } that the cases are divided by lacks { $percent }%: the join drops the areas that have no such case. If they are meant too, sum it over all areas before joining.
days-without-rows = Only { $count } of the { $span } days from the first to the last have a row; the others are left out, not taken as 0. For a figure per day, divide the count by all days.
names-summed = This sum of { $columns } counts names, not children: a child with several first names is counted for each. For children, take only position 1.
join-repeats-counted = The join repeats rows: { $rows } values of { $columns } are counted { $times } times, once for each partner. Count DISTINCT keys, or use EXISTS.
none-counted-as-one = count(*) gives 1, not 0, for each row of { $own } that has no partner in { $other } ({ $count } in all). Count a column of { $other }.
medians-do-not-combine = The median of the whole cannot be computed from those of its parts: give their range, or find it published.
medians-weighted = { $columns } is a median. A weighted mean of medians only estimates the median of the whole.
stock-over-tables = { $columns } is a stock, and is summed over tables of different dates ({ $dates }), which counts the same people or things once for each. Group by the date.
sides-ranked = The result holds both income and spending, and does not show which is which. Filter by "{ $name }", or show it.
rates-drawn-as-parts = { $columns } is { $what }, and a pie or stack shows its values as parts of a sum that means nothing. Draw bars side by side, or the counts.
not-in-null = The list after NOT IN has empty values ({ $count }), and then no row passes. Leave them out, or use NOT EXISTS.
value-misspelled = No row of { $columns } is "{ $typed }", but some are "{ $meant }".
text-ranked = { $columns } is text, and is compared letter by letter, so that 9 beats 100. Its numbers are in "{ $twin }".
areas-merged = { $columns } does not tell areas apart: "{ $example }" stands for { $count } of them, which are taken as one. Also group by "{ $key }".
people-counted-twice = { $columns } count some of the same people, and are added. Take columns that do not overlap.
distance-in-degrees = The distance is computed on degrees, but in Berlin one of longitude is 68 km and one of latitude 111 km. Use distance_m(lon1, lat1, lon2, lat2).
distance-of-metres = distance_m() takes degrees, and was given coordinates in metres. Use the columns lon and lat.
shapes-given-to-one-side = "{ $key }" gives each shape whole to the area of its middle, though about { $percent }% of { $columns } lies across a border. Join the areas with ST_Intersects, and sum { $function }(ST_Intersection(…)).
shapes-given-to-both-sides = Shapes that touch several of the joined ones ({ $count }) count whole for each. Sum { $function }(ST_Intersection(…)) to count only the part inside.
shapes-cross-borders = { $columns } is the area of each shape's middle; about { $percent }% of "{ $size }" lies in another.
shape-has-no-inside = { $shape } is points or lines, not an area, so next to nothing lies in or on it. Use ST_DWithin with a distance, or name an area.
shape-has-no-size =
    { $shape } is { $size ->
        [area] no area, so its area
       *[length] only points, so its length
    } is 0.
shapes-partly-inside =
    Of the areas that meet the other shape, about { $percent }% lie partly outside it, or only share a border. They are { $how ->
        [dropped] left out
       *[taken] taken
    } whole. Test their ST_Centroid, use area keys, or cut them with ST_Intersection.
buffers-overlap = The surroundings overlap: they add up to { $added } m², but cover { $united } m².
joined-by-farness = The join pairs each row with every one that is far from it, which leaves nearly all rows. For those with none nearby, use NOT EXISTS (… ST_DWithin(…)).
crosswalk-without-share = { $columns } of an old area is added whole to each new area that has a part of it. Multiply it by resident_share.
crosswalk-backwards = { $columns } is of the areas since 2021, but the shares are parts of the old areas, and carry figures only from old to new. Convert the older table instead.
crosswalk-of-rates = Rates are weighted by the crosswalk's shares and added, which gives no rate. Carry both counts over, and divide afterwards.
whole-added-to-part = { $columns } are added, though by their names and values one is the whole and contains the other.
radius-not-in-metres = Distances are metres here, not degrees or kilometres, so { $radius } is less than one metre.
metres-scaled-as-degrees = Distances and lengths are metres already, and are multiplied as if they were degrees.
key-of-other-edition = "{ $typed }" is a key of the { lor-edition }, and { $columns } has those of the other edition. lor_crosswalk relates the two.
year-has-months =
    { $year } has only { $count ->
        [one] 1 month
       *[other] { $count } months
    }
months-missing = The years are not equally complete, so their figures cannot be compared: { $years }. Take the same months of each, or only whole years.
parts-counted-again = { $parts } hold the same figures, broken down in different ways. The query takes them together, so a sum has everything several times, and a comparison mixes large units with small ones. Filter or group by "{ $name }".
base-elsewhere = { $percent }% of { $columns } is in { $count } rows where "{ $whole }" is 0, as with postal votes, whose voters are listed at the polling stations. The share leaves these rows out, and is too low. Add up all rows of a larger area first, then divide.
value-unknown = No row of { $columns } is "{ $typed }". Its values are { $values }.
value-spelled-otherwise-too = { $columns } also spells it { $others } (rows: { $count }), which the filter takes for something else.
pattern-minds-case = LIKE is case-sensitive, so "{ $typed }" misses values of { $columns } such as "{ $example }" (rows in the table: { $count }). Use ILIKE.
spellings-split = { $columns } has one value in several spellings, such as { $example }, and each gets a group of its own (rows in a rarer spelling: { $count }).
or-unbracketed = AND binds more tightly than OR, so rows pass without meeting the condition beside the alternatives ({ $count } of { $total }). If it is meant for all, put the alternatives in brackets.
range-reversed = No value is both at least { $low } and at most { $high }, so no row passes. For a range across midnight or New Year, join the two conditions with OR.
time-beyond-the-data = { $columns } runs only from { $first } to { $last }. For the time that was asked for there is no data, which is not the same as 0.
time-partly-covered = { $columns } runs only from { $first } to { $last }, which covers about { $share }% of the time that was asked for.
tally-rows-counted = Each row here stands for as many cases as "{ $name }" says. The query counts the rows, and not the cases: for those, sum "{ $name }".
slices-ranked = This ranks single rows, but the same { $columns } can have several rows, split by { $hidden }. Group them, and sum "{ $name }".
empty-cells-spread = A number plus an empty cell is empty, so the sum leaves out the rows that lack { $columns } (rows: { $count }), with { $lost } in their other cells. Use coalesce(…, 0) on each column.
divided-by-one-of-many = The divisor is a single value of { $columns }, though a group has up to { $count } different ones. Aggregate each table before joining, and divide by the sum.
quotient-with-gaps = { $percent }% of "{ $other }" is in rows where { $columns } is empty (rows: { $count }). Unless empty means 0, the two sums are of different rows: keep only those that have both.
distinct-summed = DISTINCT also drops different rows that happen to have the same { $columns } (rows: { $count }), so over all groups the sum is { $lost } too low. Aggregate each table before joining.
areas-without-rows = Areas without a row ({ $lacking } of { $count }) are left out instead of counting as 0. Start from the table { $table }, LEFT JOIN your table to it, and count a column of yours.
lines-partly-inside = Lines that meet the area count whole, though about { $percent }% of their length lies outside it. Sum ST_Length(ST_Intersection(…)) to count only the part inside.
nulls-not-unequal = A test for "all but these" also drops the rows in which { $columns } is empty ({ $count } in the table). Ask for them too, with OR … IS NULL.
tally-rows-averaged = Each row here stands for as many cases as "{ $name }" says, but the query gives all rows the same weight. Weight them by "{ $name }".
text-ranked-without-twin = { $columns } is text, with words among its numbers, and is compared letter by letter, so that 9 beats 100. Convert it with try_cast first.
stock-over-columns = { $columns } are the same stock in different years, and are added, which counts the same people or things once for each year. Take one year, or their mean.
block-of-rates =
    The rows under "{ $label }" are rates or shares, and the { $function ->
        [sum] sum
       *[avg] plain average
    } of { $columns } over up to { $count } of them is not the value of their whole. Take that block's total row, or compute it from the counts.
season-averaged =
    The mean of { $period } is that of a season: the data { $edge ->
        [last] ends with
       *[first] starts with
    } { $day }, and such days average { $season }, against { $whole } over a whole year. Compare only the same days.
margin-with-parts = In "{ $name }", { $label } is the total of the other values, and is summed together with them, which counts them twice. Take only it, or only the others.
station-lacks-days = "{ $station }" lacks { $count } days
station-silent = Some values of "{ $name }" have no figure for days on which the others do, so their sums are too low: { $stations }; the first of them after { $after }. Compare means, or the same days.
