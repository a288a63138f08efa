only-one-table = There is no table "{ $name }": the file holds only one. Call again without table.
stacked-column-missing = { $columns }: missing in { $tables }, and null in those rows.
archive-damaged = The archive is damaged, encrypted or packed in an unusual way ({ $exception }).
geodata-damaged = The geodata file is damaged: { $exception }
invalid-json = The file is not valid JSON: { $exception }.
invalid-xml = The file is not well-formed XML: { $exception }.
workbook-damaged = The file is a damaged or protected workbook, or another Office document ({ $exception }).
