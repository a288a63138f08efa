unknown-filter-value = No dataset has { $filter }="{ $typed }". Try one of { $values }.
filter-name = { $filter }
