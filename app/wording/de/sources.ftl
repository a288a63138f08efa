host-asks-for-pause = { $host } bittet um eine Pause, an die sich dieser Server hält. Versuchen Sie es in { $wait } wieder.
host-not-found = Die Adresse { $host } wurde nicht gefunden.
host-is-private = Der Link führt zu { $host }, einer privaten Adresse, die dieser Server nicht abruft.
host-asks-for-fewer = { $host } bittet um weniger Anfragen (HTTP 429). Versuchen Sie es später wieder.
link-dead = Der Link führt ins Leere (HTTP { $status }).
http-error = { $host } antwortet mit einem Fehler (HTTP { $status }).
link-invalid = Der Link ist keine gültige Adresse.
link-not-http = Der Link ist keine Webadresse und wurde nicht abgerufen.
host-silent = { $host } hat { $seconds } s lang nichts gesendet. Versuchen Sie es später wieder.
host-too-slow = { $host } hat seine Antwort nicht in { $seconds } s beendet. Versuchen Sie es später wieder.
host-not-accepting = { $host } hat die Verbindung nicht rechtzeitig angenommen. Versuchen Sie es später wieder.
host-unreachable = { $host } ist nicht erreichbar.
answer-broke-off = Die Antwort von { $host } ist abgebrochen oder beschädigt.
too-many-redirects = Der Link leitet mehr als { $most }-mal weiter.
file-too-large = Die Datei ist größer als { $megabytes } MB; mehr liest dieser Server nicht.
browser-failed = Die Webseite hinter dem Link ließ sich nicht öffnen. Versuchen Sie es noch einmal.
browser-does-not-start = Der Browser des Servers startet nicht.
no-browser = Der Link führt zu einer Webseite, für die es einen Browser braucht, und dieser Server hat keinen.
page-keeps-loading = Der Link führt zu einer Webseite, die immer weiter lädt und keine Datei herausgibt.
service-refused = Der Dienst hat die Anfrage abgelehnt. Seine Meldung: { $report }
service-gives-page = Der Dienst antwortet mit einer Webseite namens „{ $title }“. Vielleicht wird er gewartet oder ist umgezogen.
service-not-wfs = Der Dienst antwortet nicht wie ein Geodatendienst (WFS).
service-has-no-layers = Der Dienst bietet keine Ebenen an.
service-too-old = Der Dienst spricht nur WFS { $version }; dieser Server braucht WFS 2.0.
service-finds-request-long = Dem Dienst ist die Anfrage zu lang (HTTP { $status }). Filtern Sie nach weniger Werten.
layer-page-too-large = Schon ein Teil der Ebene ist zu groß. { $cause }
where-has-control-character = Ein Filterwert enthält ein Steuerzeichen.
where-too-long = Der Filter ist zu lang für den Dienst. Wählen Sie weniger Werte.
service-sent-no-features = Die Antwort des Dienstes enthält keine Objekte.
service-ignored-filter = Der Dienst hat den Filter auf „{ $name }“ nicht beachtet.
service-sent-damaged-page = Der Dienst hat beschädigte Daten gesendet. { $cause }
service-count-differs = Der Dienst hat { $announced } Objekte angekündigt und { $received } gesendet, oder ihre Zahl hat sich inzwischen geändert. Versuchen Sie es noch einmal.
service-repeats = Der Dienst hat { $count } Objekte doppelt gesendet, also fehlen andere.
layer-too-large =
    Die Ebene hat { $exact ->
        [yes] { $count }
       *[no] mindestens { $count }
    } Objekte, und dieser Server lädt höchstens { $most }.
status-features = { $done } von { $total } Objekten
status-features-so-far = bisher { $done } Objekte
robots-forbid = Die robots.txt von { $host } schließt Crawler von diesem Link aus.
robots-unavailable = { $host } hat seine robots.txt nicht geliefert und wird vorerst nicht durchsucht.
crawl-stays-on-loopback = Der Katalog liegt auf diesem Rechner, daher folgt der Crawler keinem Link nach außen.
cache-not-writable = Der Server kann die Tabelle nicht ablegen: Weder sein Zwischenspeicher noch ein temporärer Ordner ist beschreibbar ({ $reason }). Das muss der Betreiber ändern.
