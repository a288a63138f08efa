"""What cells and headers of Berlin's tables say, as patterns that Python and polars both understand."""

NO_RESULT = "=?"
"""Stands in a grid for a formula that was saved without its result."""
NIL_MARKS = frozenset({"-", "--", "---", "–", "—"})
"""In official statistics these mean that there is nothing to count; the other placeholders hide a number."""
PLACEHOLDERS = frozenset(
    {NO_RESULT, "-", "--", "---", "–", "—", ".", "..", "...", "…", "x", "X", "•", "·", "*", "/", "?"}
    | {"NULL", "null", "Null", "None", "NA", "N/A", "n/a", "NaN", "nan", "k.A.", "k. A.", "k.a.", "kA", "n.v.", "n. v."}
    | {"#N/A", "#NV", "#DIV/0!", "#WERT!", "#VALUE!", "#REF!", "#BEZUG!", "#NAME?", "#ZAHL!", "#NUM!", "#NULL!"}
)
# In a column of text, "x" is a tick and "-" may be a grade; only these mean nothing.
TEXT_PLACEHOLDERS = ["NULL", "null"]
DITTO_MARKS = [
    '"', '""', "''", "„", "“", "”", "″", "〃", '-"-', '- " -', "-„-", "-“-", "-''-", "-//-", "-II-",
    "dto.", "dto", "dito", "Dto.", "desgl.", "Desgl.", "dgl.", "s.o.", "s. o.", "wie oben", "wie vor",
]  # fmt: skip
BOOLEANS = {"true": True, "false": False, "wahr": True, "falsch": False}

MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "januar january jan", "februar february feb", "märz maerz march mär mrz mar", "april apr", "mai may",
            "juni june jun", "juli july jul", "august aug", "september sept sep", "oktober october okt oct",
            "november nov", "dezember december dez dec",
        ),
        1,
    )
    for name in names.split()
}  # fmt: skip
PART_OF_YEAR = rf"(?:{'|'.join(MONTHS)}|(?:[1-4]|i{{1,3}}|iv)\. ?(?:vj|quartal|vierteljahr|halbjahr|hj))\b"
UNIT = r"(?:T?€|T?EUR|Euro|\$|%|‰|°C|km²|m²|m³|qm|ha|km/h|km|cm|mm|m|kg|t|kWh|MWh|kW|MW|µg/m³|Std\.|min)"
LOOKS_LIKE_DATE = (
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]{2,4}"
    r"|[0-9]{1,2}\.?[ -][A-Za-zä]{3,9}\.?[ -][0-9]{4}|[A-Za-z]{3,9}\.? [0-9]{1,2}, [0-9]{4})(?:[ T,+Z].*)?"
    r"|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: Uhr)?"
)
NOTE_MARK = r"(?: ?[¹²³⁴⁵⁶⁷⁸⁹][⁾)]?| [0-9a-z]\)| ?\*{1,3}\)?| [rp])"
"""After a number or label: a footnote's sign, or r for revised and p for provisional."""
LOOKS_LIKE_NUMBER = (
    r"(?:[€$] ?)?(?:[-+−–±] {0,3})?[€$]?[.,]?[0-9](?:[0-9.,'’]|[ \u00a0\u202f\u2009][0-9]{3})*(?:[eE][-+]?[0-9]{1,3})?"
    rf"[-–—]{{0,2}}(?:\s?{UNIT})?{NOTE_MARK}?"
)
BRACKETED_NUMBER = r"^\( ?([0-9][0-9., ]*?) ?\)$"
YEAR = r"(?:19|20)[0-9]{2}"
RANGE_LABEL = r"(?i)[0-9][0-9 .,]*(?:$|[-–+]|bis|und|u\.|oder|jahr)|(?:unter|über|bis|ab|mehr als|weniger als) +[0-9]"
MISSING_NUMBER = r"^-(?:9{2,}|7{3,}|8{3,})(?:\.9+|\.0+)?$"

# Every label below holds one of these, and looking for them is far quicker than the patterns.
TOTAL_HINTS = [
    "gesamt", "insg", "zus", "summe", "total", "alle", "berlin", "g e s a m t", "s a m m e n", "deutschland", "bund",
    "länder", "bertrag", "schnitt", "mittel", "ergebnis", "Σ", "∑",
]  # fmt: skip
_TOTAL_WORD = (
    r"(?:insgesamt|insges\.|insg\.|gesamt|zusammen|zus\.|(?:gesamt|zwischen|end|teil|jahres)?summen?|gesamtergebnis"
    r"|(?:grand |sub)total|i n s g e s a m t|z u s a m m e n|^[Σ∑]$)"
)
_WHOLE = r"(?:(?:land |stadt )?berlin|bezirke?|alle bezirke|land|deutschland)"
_LABEL_END = r"(?:\W+[a-z]\))?[\W0-9¹²³⁴⁵⁶⁷⁸⁹]*$"
TOTAL_LABEL = rf"(?i)^[\W_]*(?:{_WHOLE}\W+(?:\w+\W+)?)?{_TOTAL_WORD}(?:\W+{_WHOLE})?{_LABEL_END}"
# "Total" is also a petrol station, so it needs the arithmetic on its side.
BARE_TOTAL = rf"(?i)^\W*total{_LABEL_END}"
SUBJECT_TOTAL_LABEL = (
    rf"(?i)\s(?:insgesamt|zusammen){_LABEL_END}|\sergebnis$|^übertrag\W*$"
    r"|^(?:(?:zwischen|gesamt)?summe|gesamt|insgesamt|zusammen):?\s"
)
SUBTOTAL_LABEL = r"(?i)\bzus(?:ammen|\.)|z u s|(?:zwischen|teil)summe"
MAYBE_TOTAL_LABEL = rf"(?i)\b(?:{_TOTAL_WORD}|total)(?:[\W0-9¹²³]|$)|^gesamt|^alle\b|\sergebnis$|\wsumme$"
NO_TOTAL_LABEL = r"(?i)^gesamt(?:hoch)?schul\w*$"
MEAN_LABEL = rf"(?i)^\W*(?:im )?(?:(?:gesamt|landes|bezirks)?durchschnitt|mittelwert)(?:\W+{_WHOLE})?{_LABEL_END}"
WHOLES = {
    rf"(?i)^(?:[0-9]+\W*)?(?:land |stadt )?berlin(?:weit)?{_LABEL_END}": (
        "mitte", "friedr", "pankow", "charl", "spandau", "stegl", "tempelh", "neuk", "trept", "marz", "lichtenb",
        "reinick",
    ),
    r"(?i)^(?:[0-9]+\W*)?(?:(?:bundesrepublik |west|ost)?deutschland|(?:früheres )?bundesgebiet|(?:neue|alte) länder)"
    rf"(?: (?:\(|ohne|einschl|mit).*)?{_LABEL_END}": (
        "baden", "bayern", "brandenburg", "bremen", "hamburg", "hessen", "mecklenb", "niedersachsen", "nordrhein",
        "rheinland", "saarland", "anhalt", "schleswig", "ringen",
    ),
}  # fmt: skip
"""A whole's label, and how the names of its parts are known however they are shortened."""
TOTALS_OF_SEXES = ("i", "z")
"""Insgesamt and zusammen, in a column that also has m or w."""
FEMALE_LABEL = r"(?i)^(?:w|weibl\.|weiblich|frauen|mädchen)$"
MALE_LABEL = r"(?i)^m$|männ|\bjungen\b"
SEX_LABEL = r"(?i)^(?:[mw]|(?:männ|weib)l(?:\.|ich)|männer|frauen|jungen|mädchen)$"
# "Darin" is also a first name.
SOME_OF_LABEL = (
    r"(?i)^[-–( ]*(?:(?:darunter|dar\.|(?-i:darin)|hierunter|of which|nachrichtlich|und zwar)(?:\W|$)"
    r"|darin(?::| enthalten))"
)
ALL_OF_LABEL = r"(?i)^[-–( ]*(?:davon|dav\.|hiervon)(?:\W|$)"
_LEAD_IN = r"(?i)^\W*(?:darunter|dar\.|davon|dav\.|und zwar|nachrichtlich|hiervon)"
BARE_LEAD_IN = rf"{_LEAD_IN}(?: entf(?:ie|al)len auf)?\W*$"
OPEN_LEAD_IN = rf"{_LEAD_IN}(?: (?:aus|in|im|nach|mit|für|bei|an|(?:entf(?:ie|al)len )?auf|von|wegen))?\W*$"
"""It holds for all the rows that follow, and not just the next."""
CONTINUING_LABEL = r"^(?:(?:und|u\.|oder|sowie|bzw\.|von|v\.|für|der|des) \w|\()"
UNFINISHED_LABEL = r"(?:[a-zäöüß]-|[,;]|\b(?:und|u\.|oder|sowie|mit|von|vom|zum|zur|für|im|in|aus|der|des|gegenüber))$"
WORDED = r"[a-zäöüß]{3}"
"""Unlike a code."""
CUT_OFF_LABEL = r"(?:[a-zäöüß]-|[,;]|\s(?:und|u\.|oder|sowie|nicht|das|die|[a-zäöü][a-zäöüß-]{5,}(?:e|er|en|em|es)))$"
"""Unlike one that ends in "mit", it can be completed in one way only: it ends in "und", or in an adjective."""
LEADER = r"([^\s.…])\s*(?:\. ?\. ?\. ?\.|…[….])[ .…]*$"
"""Dots lead the eye from a label to its figures."""
DERIVED_LABEL = (
    r"(?i)[%‰]|prozent\b|promille|\banteile?\b|veränderung|\bje |\bpro |messzahl|meßzahl|\bindex|[=≙] ?100\b|quote\b"
)
"""Of rows that are computed from others, and so are in another unit."""
MEASURED_THING = (
    r"(?i)\b(?:betriebe|unternehmen|beschäftigte|personen|umsatz|entgelte|gäste|ankünfte|übernachtungen|betten|einnahmen"
    r"|ausgaben|erträge|aufwendungen|zuzüge|fortzüge|geborene|gestorbene|anzeigen|fälle|unfälle|schulen|klassen|schüler"
    r"|lehrkräfte|einrichtungen|plätze|gebäude|wohnungen|wohnfläche|haushalte|einwohner|stimmzettel|stimmen\b|sitze)"
)
"""Two of these do not add up to anything."""
BALANCE_LABEL = r"(?i)saldo\b|^differenz\b|[üu]berschu(?:ss|ß) \(|fehlbetrag \("
COMPARISON_LABEL = rf"{DERIVED_LABEL}|dagegen|vorjahr|vormonat|zum vergleich|^(?:insgesamt )?{YEAR}\b"
LABEL_WITH_UNIT = (
    r"(?:\bin |\s)(?:1[ .]?000|Mio\.|Mill\.) ?(?:m²|m³|EUR|€|Euro|t)\W*$|\bin (?:1[ .]?000|EUR|€|Euro|m²|ha|km|t)\W*$"
)

CLOSING_LINE = r"(?i)^(?:[-_=*–—]{3,}$|©|(?:daten)?quellen?\s*:|source:|ende der tabelle)"
FOOTNOTE_WITHIN = rf"{CLOSING_LINE}|^(?:#|[*0-9]\)|[¹²³⁴]|(?:stand|hinweis|anmerkung)\w*:)"
FOOTNOTE = (
    r"(?i)^(?:[_*#©¹²³⁴`]|[-=]{3}|\(?[0-9a-z]\)|[0-9] \w+.{20}|(?:daten)?quellen?\b|source\b|stand\b|datenstand|hinweis"
    r"|anmerkung|erläuterung|legende|zeichenerklärung|abkürzung|lizenz|notes?\b|ende der tabelle)"
)
CHART_CELLS = (
    r"(?i)\b(?:daten|werte|zahlen) (?:für|zur?|der) (?:die |das )?(?:gra[fp]h?ik|diagramm|abb)|^hilfs(?:tab|wert|zell)"
)
NUMBERED_TITLE = r"(?i)^(?:tab(?:elle|\.)?|übersicht)? ?[A-Z]?[0-9]{1,2}(?:\.[0-9]+)*[a-z]?[.:]?\s"
CONTINUED_TITLE = r"(?i)^\W*noch\b|fortsetzung"
PAGE_MARK = r"(?i)\b(?:seite|blatt|teil) (?:[0-9]+|[ivx]+)\b(?: ?(?:von|/) ?[0-9]+)?"
PAGE_NUMBER = r"(?i)^\W*(?:seite )?[0-9]+\W*$"
LINK_TO_CONTENTS = r"(?i)^(?:zurück )?zu[mr] (?:inhalt|übersicht)\w*$|^\w+![A-Z]+[0-9]+$"
METADATA_LABEL = (
    r"(?i)^#|^sep=|:$|^(?:titel|title|quelle|source|stand|datenstand|stichtag|erstellt|exportiert|export(?:ed)?|created"
    r"|generated|report|bericht|lizenz|herausgeber)\b"
)
_SCALE = r"(?:1[ .]?000|100[ .]000|mio\.?|mill\.|millionen|mrd\.?|tsd\.?|tausend)"
_COUNTED = r"(?:anzahl|prozent|personen|stück|stunden|tage|jahre|tonnen|hektar|liter|l|[gt]wh|[gtp]j|dt|euro?)"
UNIT_LABEL = (
    rf"(?i)^(?:[\[(].*[a-z%€].*[\])]|(?:in\s+)?(?:{_SCALE}|(?:{_SCALE}\s*)?(?:{UNIT}|{_COUNTED})(?: ?/ ?[\w²³]+)?))$"
)

# These are matched against a header's transliterated, lower-case form.
COUNTING_NAME = (
    r"stunde|hour|minute|monat|month|woche|week|\btag\b|\bday\b|anzahl|summe|betrag|menge|koord|\balter\b|plaetze"
)
IDENTIFIER_NAME = (
    r"(?:nr|nummer|\bid|_id|code|schluessel|key|kennzeichen|gliederung|version|position)\W*$|^(?:nr|id|wz)\b"
)
GROUP_NAME = r"(?:bezirk|kreis|region|land|gruppe|bereich|kategorie|abteilung|ressort|verwaltung)$"
REMARK_NAME = r"^(?:hinweise?|(?:an|be)merkung(?:en)?|kommentare?|notiz(?:en)?|zusatz)$"
CODE_NAME = r"konto|bezirk$|kreis$|telefon|^titl?el?$"
RATIO_NAME = r"(?:betreuungs|personal|fachkraft|kind|stellen|verteil\w*|umlage|pflege|steiner )-?schluessel"
DATE_NAME = r"datum(?![a-z])|\bdate\b|_date\b|^date_|^datum|^\W*stichtag\W*$"
COUNTED_AT_A_DATE = (
    r"\w[ _](?:am|zum|bis|seit|ab|per|nach|je|pro|vor|mit|ohne|by|at|to)[ _].*(?:datum|date)|anzahl|summe|betrag"
)
PERIOD_NAME = r"monat|month|woche|week|\bkw\b|quartal|periode|zeitraum"
COORDINATE_NAME = r"koord|coord|wgs|grad\b|geogr|(?:^|[\W_])(?:lat|lon|lng|long|latitude|longitude|x|y|breite|laenge)$"
