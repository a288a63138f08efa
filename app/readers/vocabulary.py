"""What cells and headers of Berlin's tables say, as patterns that Python and polars both understand."""

PLACEHOLDERS = frozenset(
    {"-", "--", "---", "–", "—", ".", "..", "...", "…", "x", "X", "•", "·", "*", "/", "?"}
    | {"NULL", "null", "Null", "None", "NA", "N/A", "n/a", "NaN", "nan", "k.A.", "k. A.", "k.a.", "kA", "n.v.", "n. v."}
    | {"#N/A", "#NV", "#DIV/0!", "#WERT!", "#VALUE!", "#REF!", "#BEZUG!", "#NAME?", "#ZAHL!", "#NUM!", "#NULL!"}
)
# In a column of text, "x" is a tick and "-" may be a grade; only these mean nothing.
TEXT_PLACEHOLDERS = ["NULL", "null"]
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
UNIT = r"(?:T?€|T?EUR|Euro|\$|%|‰|°C|km²|m²|m³|qm|ha|km/h|km|cm|mm|m|kg|t|kWh|MWh|kW|MW|µg/m³|Std\.|min)"
LOOKS_LIKE_DATE = (
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]{2,4}"
    r"|[0-9]{1,2}\.?[ -][A-Za-zä]{3,9}\.?[ -][0-9]{4}|[A-Za-z]{3,9}\.? [0-9]{1,2}, [0-9]{4})(?:[ T,+Z].*)?"
    r"|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: Uhr)?"
)
LOOKS_LIKE_NUMBER = (
    r"(?:[€$] ?)?[-+−–]?[€$]?[.,]?[0-9](?:[0-9.,'’]|[ \u00a0\u202f][0-9]{3})*(?:[eE][-+]?[0-9]{1,3})?-?"
    rf"(?:\s?{UNIT})?"
)

# Every label below holds one of these, and looking for them is far quicker than the patterns.
TOTAL_HINTS = ["gesamt", "insg", "zusammen", "summe", "total", "alle", "berlin"]
_TOTAL_WORD = r"(?:insgesamt|insg\.|gesamt|zusammen|(?:gesamt|zwischen|end)?summe|gesamtergebnis|(?:grand |sub)?total)"
_WHOLE = r"(?:(?:land |stadt )?berlin|bezirke?|alle bezirke)"
TOTAL_LABEL = rf"(?i)^[\W_]*(?:{_WHOLE}\W+(?:\w+\W+)?)?{_TOTAL_WORD}(?:\W+{_WHOLE})?[\W0-9]*$"
MAYBE_TOTAL_LABEL = rf"(?i)\b{_TOTAL_WORD}(?:\W|$)|^gesamt|^alle\b"
BERLIN_LABEL = r"(?i)^(?:[0-9]+\W*)?(?:land |stadt )?berlin(?:weit)?$"
FOOTNOTE = (
    r"(?i)^(?:[_*#©¹²³⁴`]|[-=]{3}|\(?[0-9a-z]\)|[0-9] \w+.{20}|(?:daten)?quellen?\b|source\b|stand\b|datenstand|hinweis"
    r"|anmerkung|erläuterung|legende|lizenz|notes?\b)"
)
METADATA_LABEL = (
    r"(?i)^#|^sep=|:$|^(?:titel|title|quelle|source|stand|datenstand|stichtag|erstellt|exportiert|export(?:ed)?|created"
    r"|generated|report|bericht|lizenz|herausgeber)\b"
)
UNIT_LABEL = (
    rf"(?i)^(?:[\[(].*[a-z%€].*[\])]|(?:in )?(?:1[ .]?000 ?|mio\.? |tsd\.? )?(?:{UNIT}|anzahl|prozent|personen|stück))$"
)

# These are matched against a header's transliterated, lower-case form.
COUNTING_NAME = (
    r"stunde|hour|minute|monat|month|woche|week|\btag\b|\bday\b|anzahl|summe|betrag|menge|koord|\balter\b|plaetze"
)
IDENTIFIER_NAME = r"(?:nr|nummer|\bid|_id|code|schluessel|key|kennzeichen|gliederung|version|position)\W*$|^(?:nr|id)\b"
CODE_NAME = r"konto|bezirk$|kreis$|telefon|^titl?el?$"
DATE_NAME = r"datum|\bdate\b|_date\b|^date_|stichtag"
COORDINATE_NAME = r"koord|coord|wgs|grad\b|geogr|(?:^|[\W_])(?:lat|lon|lng|long|latitude|longitude|x|y|breite|laenge)$"
