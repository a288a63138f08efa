host-asks-for-pause = { $host } asks for a pause, which this server keeps to. Try again in { $wait }.
host-not-found = The host { $host } was not found.
host-is-private = The link leads to { $host }, a private address, which this server does not fetch.
host-asks-for-fewer = { $host } asks for fewer requests (HTTP 429). Try again later.
link-dead = The link is dead (HTTP { $status }).
http-error = { $host } answered HTTP { $status }.
link-invalid = The link is not a valid URL.
link-not-http = The link is not an http or https URL, so it was not followed.
host-silent = { $host } sent nothing for { $seconds } s. Try again later.
host-too-slow = { $host } did not finish its answer within { $seconds } s. Try again later.
host-not-accepting = { $host } did not accept a connection in time. Try again later.
host-unreachable = { $host } could not be reached.
answer-broke-off = The answer of { $host } broke off or was damaged.
too-many-redirects = The link redirects more than { $most } times.
file-too-large = The file is larger than { $megabytes } MB, the most that this server reads.
browser-failed = The browser failed while it opened the link's web page. Try again.
browser-does-not-start = The server's browser does not start.
no-browser = The link gives a web page that needs a browser, and this server has none.
page-keeps-loading = The link gives a web page that keeps loading and reveals no file.
service-refused = The service refused the request: { $report }
service-gives-page = The service answers with a web page titled "{ $title }". It may be in maintenance, or moved.
service-not-wfs = The service's answer is not that of a WFS.
service-has-no-layers = The service offers no WFS layers.
service-too-old = The service speaks only WFS { $version }; this server needs WFS 2.0.
service-finds-request-long = The service finds the request too long (HTTP { $status }). Filter by fewer values.
layer-page-too-large = One page of the layer is too large. { $cause }
where-has-control-character = A filter value holds a control character.
where-too-long = The filter is too long to send to the service. Use fewer values.
service-sent-no-features = The service's answer holds no features.
service-ignored-filter = The service ignored the filter on "{ $name }".
service-sent-damaged-page = The service sent a damaged page. { $cause }
service-count-differs = The service announced { $announced } features and sent { $received }, or its count changed meanwhile. Try again.
service-repeats = The service sent { $count } features twice while paging, so others are missing.
layer-too-large =
    The layer has { $exact ->
        [yes] { $count }
       *[no] at least { $count }
    } features, and this server loads up to { $most }.
status-features = { $done } of { $total } features
status-features-so-far = { $done } features so far
robots-forbid = The robots.txt of { $host } keeps crawlers from this link.
robots-unavailable = { $host } did not give its robots.txt, so it is not crawled for now.
crawl-stays-on-loopback = The catalogue is on this machine, so the crawler follows no link that leaves it.
cache-not-writable = The server cannot keep the table: neither its cache folder nor a temporary one can be written ({ $reason }). Its operator has to provide one that can.
