advice-text-as-number = A text column is used as a number or date. Keys are text: compare them with quoted values ('01'). get_schema shows each column's type.
advice-unknown-table = Each table in the query must be a key of the tables argument, or a built-in one.
query-failed = { $report }
query-not-checkable = The query cannot be checked in this form; write it in plainer SQL. { $exception }
advice-describe = get_schema describes a table.
function-not-available = { $name }() is not available. Queries see only the tables that the tables argument names.
unknown-table = There is no table "{ $name }". Name it in the tables argument, as in tables={"{"}"{ $name }": {"{"}"dataset_id": "…"{"}"}{"}"}. Known here: { $known }.
result-not-finite = { $columns }: an infinite or undefined result is shown as null.
aliases-not-plain = The keys of tables must be distinct plain names, such as "e" or "kitas".
