pie-needs-positive-values = A pie needs values that are not negative. Use kind="bar".
chart-needs-y = kind="{ $kind }" needs y, a column of the result.
