chart-needs-numbers = This kind of chart needs a column of numbers as { $channel }, and "{ $name }" is none.
chart-without-values = The query gives no rows with values to draw.
rows-not-drawn =
    { $count ->
        [one] 1 row
       *[other] { $count } rows
    } with no value could not be drawn.
chart-rows-overlap = Several rows have { $name } = "{ $value }", and would be drawn over each other. Aggregate with GROUP BY, or tell them apart with color.
chart-too-many-colours = "{ $name }" has { $count } values, and only { $most } colours can be told apart. Keep the largest and group the rest in SQL.
chart-too-many-bars = { $count } bars cannot be read; the most is { $most }. Add ORDER BY … LIMIT 20, or draw a map or a line.
pie-needs-positive-values = A pie needs values that are not negative. Draw bars.
map-without-points = No point lies in Berlin. For a map of points, x must be lon and y lat, in degrees.
points-not-drawn =
    { $count ->
        [one] 1 point
       *[other] { $count } points
    } outside Berlin could not be drawn.
map-names-no-areas = "{ $name }" names no areas of Berlin: it has { $examples }. Use keys or names of Bezirke, Ortsteile or LOR areas, or postcodes; or lon as x and lat as y.
areas-ambiguous = The values fit { $others } as well as { $areas }. Name the column after its kind of area to choose.
rows-match-no-area =
    { $count ->
        [one] 1 row matches
       *[other] { $count } rows match
    } none of the { $areas } and could not be drawn: { $examples }.
stray-value = { $key } with the value { $value }
areas-without-value =
    { $count } of the { $total } { $areas } { $count ->
        [one] has no value and is
       *[other] have no value and are
    } grey: { $examples }.
chart-too-many-rows = The query gives { $count } rows, and a chart takes { $most }. Aggregate or filter in SQL.
chart-without-rows = The query gives no rows to draw.
chart-needs-y = This kind of chart needs a column of values.
line-has-gaps =
    The series has { $count ->
        [one] a gap
       *[other] { $count } gaps
    }, the first between { $start } and { $end }. The line is broken there, since nothing is known of the time between.
option-not-for-kind = "{ $option }" is only for these kinds of chart: { $kinds }.
geometry-only-on-maps = "{ $name }" is a geometry, which can only be the x of a map.
map-too-detailed = The shapes have { $count } corners, and a map takes { $most }. Draw fewer of them, or their centres.
trend-needs-spread = A trend line needs at least { $fewest } points that differ in both directions.
labels-left-out =
    { $count ->
        [one] 1 label is
       *[other] { $count } labels are
    } left out for lack of room.
colours-not-used = The colours for { $values } were not used, since the values are { $known }.
chart-count = Count
chart-share = Share
chart-no-value = (not stated)
chart-aggregate =
    { $label } ({ $function ->
        [sum] sum
        [median] median
       *[mean] mean
    })
chart-title =
    { $kind ->
        [histogram] Distribution: { $x }
        [scatter] { $y } and { $x }
       *[other] { $y } by { $x }
    }
class-range =
    { $side ->
        [low] under { $end }
        [high] { $start } or more
       *[middle] { $start } to under { $end }
    }
caption-quantiles = Each class has about the same number of places.
caption-top = The { $count } highest of { $total }.
caption-trend = Dashed: linear trend (r = { $r }, { $count } points).
caption-grey = Grey: no data ({ $count } of { $total } areas).
caption-sample = Sample data: do not cite.
caption-source = Source: { $source } ({ $licence }), daten.berlin.de, retrieved { $day }
caption-no-licence = licence not stated
geodata-publisher =
    { $by ->
        [office] Amt für Statistik Berlin-Brandenburg
        [both] Geoportal Berlin, Amt für Statistik Berlin-Brandenburg
       *[geoportal] Geoportal Berlin
    }
caption-areas = Areas: { geodata-publisher }
caption-outlines = Outlines: { geodata-publisher }
column-of-sections = Section { $depth }
column-as-numbers = { $label } (as a number)
caption-strays = In no area: { $examples }.
shapes-drawn-over = Several rows have the same shape, so some of their values ({ $count }) are hidden under the last one. Give each shape one row.
