filter-does-not-fit = "{ $value }" does not fit the column "{ $name }".
keyword-misspelt = Line { $line }: "{ $typed }" is probably meant to be { $meant }.
quote-not-closed = Line { $line }: a quotation mark is opened and never closed.
syntax-mistake = Line { $line }: "{ $word }" cannot follow "{ $before }", or something is missing beside it.
budget-side =
    { $side ->
        [income] income
       *[spending] spending
    }
periods-together = all together
period-step =
    { $step ->
        [year] Year
        [month] Month
        [day] Day
       *[none] Nothing (one figure for all)
    }
amount-heading =
    { $how ->
        [cases] Count
        [rows] Number of table rows
        [lines] Number of lines
        [polygons] Number of areas
        [mean] { $measure } (mean)
        [median] { $measure } (median)
        [max] { $measure } (highest)
        [min] { $measure } (lowest)
       *[other] { $measure }
    }
base-heading =
    { $per ->
        [residents] Residents
       *[km2] Size in km²
    }
rate-heading =
    { $per ->
        [residents] { $amount } per 1,000 residents
       *[km2] { $amount } per km²
    }
scope-values = { $name }: { $values }
scope-range =
    { $ends ->
        [least] { $name } from { $least }
        [most] { $name } up to { $most }
       *[both] { $name } from { $least } to { $most }
    }
scope-search = rows with "{ $text }"
scope-near = within { $metres } m of { $place }
scope-residents = residents at the end of { $year }
no-population = The portal gives no count of residents for these areas just now. Try districts, or per km².
sum-may-mean-nothing = Nothing in the table says that { $columns } adds up. If it is a score, a rate or a code, its sum means nothing.
rows-weigh-the-same = Every row counts the same here, however many people or cases it stands for.
shapes-count-by-their-point = A line or polygon that crosses a border counts in full for the area in which its middle lies.
residents-of-another-year = The data is of { $year }, but the nearest count of residents is of { $residents }.
rows-counted = Number of entries
rows-are-not-their-figures = This counts the table's rows, not what they hold. For that, choose a measure such as { $columns }.
only-extremes-can-be-told = { $columns } cannot be combined over several rows. Each group shows its highest or lowest single row, not the value of the whole group.
selection-cuts-areas = The selection takes only parts of these areas, so it cannot be set against their residents or size. The numbers shown are absolute.
# Names in SQL: one word each.
amounts-name = dataset
bases-name =
    { $per ->
        [residents] population
       *[km2] area_sizes
    }
