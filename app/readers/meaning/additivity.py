"""How each measure adds up. Arithmetic is asked first, then the header, then the table's title."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from app.core.columns import AddsUp, Column, Ratio, Statistic, ValueType
from app.core.messages import Message, say
from app.readers.meaning.ratios import RatioFinder, is_quotient
from app.readers.meaning.units import is_money, plain_unit
from app.readers.meaning.words import WORDS, plain_words, without_year
from app.readers.parsed import Stated

# Each search compares all pairs of columns.
_MOST_RATIOS_SOUGHT = 40
_FEWEST_SCORES = 12
_NEARLY = 0.06


def statistic_named(text: str, unit: str = "") -> Statistic | None:
    words = f"{plain_words(text)} {plain_words(unit)}".strip()
    named = next((Statistic(name) for name, pattern in WORDS["statistic"].items() if pattern.search(words)), None)
    # A "Gemeindeanteil in €" is an amount.
    if named is Statistic.SHARE and is_money(unit):
        return None
    return named or (Statistic.RATE if "/" in unit else None)


def _kind_in(words: str) -> AddsUp | None:
    kinds = [kind for kind in (AddsUp.STOCK, AddsUp.FLOW) if WORDS["measure"][kind].search(words)]
    return kinds[0] if len(kinds) == 1 else None


def kind_named(text: str) -> AddsUp | None:
    return AddsUp.NEVER if statistic_named(text) else _kind_in(plain_words(text))


def _is_a_count_over_time(column: Column) -> bool:
    """Such as "Arbeitslose im Jahresdurchschnitt"."""
    rest, means = WORDS["measure"]["over_time"].subn(" ", plain_words(column.name))
    is_counted = any(WORDS["measure"][kind].search(rest) for kind in ("stock", "visitors"))
    return bool(means and is_counted and not column.unit and not statistic_named(rest))


def _statistic_in_header(column: Column) -> Statistic | None:
    label = column.label if isinstance(column.label, str) else ""
    return statistic_named(f"{without_year(column.name)} {label}", column.unit)


def _statistic_in_title(title: str) -> Statistic | None:
    """A title that joins two subjects does not say which columns have which."""
    title = re.sub(r"^index(\.\w+)?( |$)", "", title)  # A file's name.
    return None if re.search(r"\b(und|sowie|and)\b", title.partition(" nach ")[0]) else statistic_named(title)


def _never(column: Column, statistic: Statistic | None, why: Message) -> Column:
    return replace(column, adds_up=AddsUp.NEVER, statistic=statistic, evidence=(why, *column.evidence))


def _words_for(column: Column, text: str) -> str:
    """Under "Beschäftigte und Löhne", a column of euros or hours is not one of the people."""
    words = plain_words(text)
    is_of_other_things = is_money(column.unit) or plain_unit(column.unit)[1] == "stunden"
    may_be_a_stock = not is_of_other_things or WORDS["measure"]["stock_of_money"].search(words)
    return words if may_be_a_stock else WORDS["measure"]["stock"].sub("", words)


def _additive(column: Column, title: str, sums_to_totals: bool | None) -> Column:
    """The header or else the title may tell a stock from a flow."""
    shown = (say("evidence-totals-are-sums"),) if sums_to_totals else ()
    words = _words_for(column, column.name)
    is_bare_count = sums_to_totals or WORDS["measure"]["count"].search(words)
    for text, why in (
        (words, say("evidence-header")),
        (_words_for(column, title) if is_bare_count else "", say("evidence-title")),
    ):
        if kind := _kind_in(text):
            return replace(column, adds_up=kind, evidence=(*shown, why, *column.evidence))
    return replace(column, adds_up=AddsUp.TO_TOTALS, evidence=(*shown, *column.evidence)) if shown else column


def _judged(column: Column, sums_to_totals: bool | None, title: str, titled: Statistic | None) -> Column:
    if sums_to_totals is not False and _is_a_count_over_time(column):
        return replace(column, adds_up=AddsUp.STOCK, evidence=(say("evidence-header"), *column.evidence))
    named = _statistic_in_header(column)
    # Shares of a whole sum to their total of 100, and are shares all the same.
    if sums_to_totals and named is not Statistic.SHARE:
        return _additive(column, title, sums_to_totals)
    if sums_to_totals:
        return replace(column, adds_up=AddsUp.TO_TOTALS, statistic=named, evidence=(say("evidence-totals-are-sums"),))
    if sums_to_totals is False:
        return _never(column, named or titled, say("evidence-totals-are-no-sums"))
    if named:
        return _never(column, named, say("evidence-header"))
    if titled and not WORDS["measure"]["count"].search(plain_words(column.name)):
        return _never(column, titled, say("evidence-title"))
    return _additive(column, title, None)


def _if_standardised(column: Column, cells: pl.Series) -> Column:
    """Values with a mean of 0 and a deviation of 1 were made so, as the social indices are."""
    if column.adds_up is not AddsUp.UNKNOWN or column.type is not ValueType.NUMBER or cells.count() < _FEWEST_SCORES:
        return column
    values = cells.drop_nulls().to_numpy()
    is_standardised = abs(values.mean()) < _NEARLY and abs(values.std() - 1) < _NEARLY
    return _never(column, Statistic.INDEX, say("evidence-standardised")) if is_standardised else column


def _with_ratio(column: Column, ratio: Ratio | None) -> Column:
    if not ratio:
        return column
    why = say("evidence-quotient", numerator=ratio.numerator, denominator=ratio.denominator)
    statistic = column.statistic or (Statistic.SHARE if ratio.factor == 100 else Statistic.RATE)
    return replace(_never(column, statistic, why), ratio=ratio)


def _like_its_namesakes(column: Column, ratios: Mapping[str, Ratio], frame: pl.DataFrame) -> Column:
    """If "P01p" and "P02p" are the shares of "P01" and "P02", "P40p" is one too, with too few digits to show it."""
    if column.adds_up is not AddsUp.UNKNOWN:
        return column
    endings = {name: name.removeprefix(ratio.numerator) for name, ratio in ratios.items()}
    alike = [name for name, ending in endings.items() if ending != name and column.name.endswith(ending)]
    if len(alike) < 2 or (counted := column.name.removesuffix(endings[alike[-1]])) not in frame:
        return column
    ratio = replace(ratios[alike[-1]], numerator=counted)
    if is_quotient(frame, column.name, ratio):
        return _with_ratio(column, ratio)
    return _never(column, Statistic.SHARE if ratio.factor == 100 else Statistic.RATE, say("evidence-header"))


def with_additivity(
    measures: Sequence[Column], frame: pl.DataFrame, stated: Mapping[str, Stated], title: str
) -> list[Column]:
    # Where some header names its statistic, the title is about that column, and the others are not meant.
    titled = None if any(map(_statistic_in_header, measures)) else _statistic_in_title(title)
    judged = [_judged(column, stated.get(column.name, Stated()).sums_to_totals, title, titled) for column in measures]
    judged = [_if_standardised(column, frame[column.name]) for column in judged]

    def may_be_a_ratio(column: Column) -> bool:
        has_fractions = column.type is ValueType.NUMBER and column.adds_up is not AddsUp.TO_TOTALS
        return has_fractions or column.adds_up is AddsUp.NEVER

    sought = [column for column in judged if may_be_a_ratio(column)][:_MOST_RATIOS_SOUGHT]
    if not sought:
        return judged
    operands = [column for column in judged if column.adds_up is not AddsUp.NEVER]
    # An amount is a price times a quantity, and so the quantity is a quotient too. Only a count is a safe divisor.
    whole = {column.name for column in operands if column.type is ValueType.INTEGER}
    finder = RatioFinder(frame, [column.name for column in operands])
    found = {}
    for column in sought:
        ratio = finder.ratio_behind(column.name)
        if ratio and (column.adds_up is AddsUp.NEVER or ratio.denominator in whole):
            found[column.name] = ratio
    judged = [_with_ratio(column, found.get(column.name)) for column in judged]
    return [_like_its_namesakes(column, found, frame) for column in judged]
