host-unreachable = { $host } could not be reached ({ $exception }).
answer-broke-off = The answer of { $host } broke off or was damaged ({ $exception }).
browser-does-not-start = The browser does not start: { $exception }
no-browser = The link gives a web page that needs a browser, and this server has none. Its operator can install one with `apt-get install chromium` or `playwright install chromium`, or set BERLIN_MCP_CHROMIUM_PATH.
service-finds-request-long = The service finds the request too long (HTTP { $status }). Use fewer values in where.
layer-page-too-large = One page of the layer is too large. { $cause } Narrow it with where or bbox.
where-has-control-character = A value in where holds a control character.
where-too-long = where is too long to send to the service. Use fewer values, and filter the rest in SQL.
service-ignored-filter = The service ignored the filter on "{ $name }". Load the layer without where, and filter in SQL.
service-count-differs = The service announced { $announced } features and sent { $received }, or its count changed meanwhile. Try again, or narrow the request with where or bbox.
service-repeats = The service sent { $count } features twice while paging, so others are missing. Narrow the request with where or bbox.
layer-too-large =
    The layer has { $exact ->
        [yes] { $count }
       *[no] at least { $count }
    } features, and this server loads up to { $most }. Narrow it with where={"{"}"column": "value"{"}"} or bbox=[west, south, east, north]; fetch_dataset_data shows its columns.
status-features = { $done } of { $total } features of { $layer }
status-features-so-far = { $done } features of { $layer } so far
cache-not-writable = The server cannot keep the table: neither its cache folder nor a temporary one can be written ({ $reason }). Its operator has to set BERLIN_MCP_CACHE_DIR to one that can.
