"""Turns a person's choices into a sound query and a chart."""

from dataclasses import dataclass

from app.berlin.area_tables import AREA_TABLES
from app.charts.drawing import Drawing, Kind
from app.charts.headlines import drawing_for, headings, kinds_for
from app.core.remarks import Remark, note, warning
from app.service.browsing import Look, browsed, whole_table
from app.service.residents import Population, population_for
from app.service.services import Services
from app.sql.questions.measures import How, is_known_to_add_up
from app.sql.questions.plan import Plan, Question, plan
from app.sql.questions.statement import RESIDENTS_ALIAS, statement
from app.tables.address import TableRef
from app.tables.loader import Table

_YEARS_THAT_MATTER = 3


@dataclass(frozen=True)
class Asked:
    plan: Plan
    sql: str
    tables: dict[str, TableRef]
    kinds: list[Kind]
    drawing: Drawing | None
    remarks: list[Remark]


def _year_of(settled: Plan, table: Table) -> int | None:
    period = settled.period or table.info.period
    if period and period.last[:4].isdigit():
        return int(period.last[:4])
    return table.dataset.years[-1] if table.dataset.years else None


def _remarks(settled: Plan, question: Question, population: Population | None, year: int | None) -> list[Remark]:
    found, measure, by = [], settled.measure, settled.by
    if measure and settled.how is How.SUM and not is_known_to_add_up(measure):
        found.append(warning("sum-may-mean-nothing", measure.name))
    if settled.how in (How.MEAN, How.MEDIAN):
        found.append(note("rows-weigh-the-same"))
    if not measure and settled.counted == "rows" and (figure := settled.offers.measures[0]):
        found.append(warning("rows-are-not-their-figures", figure.name))
    if measure and settled.offers.ways[0] is How.MAX:
        found.append(warning("only-extremes-can-be-told", measure.name))
    if question.per and settled.cuts_areas:
        found.append(warning("selection-cuts-areas"))
    if settled.counted in ("lines", "polygons") and by.is_by_place:
        found.append(note("shapes-count-by-their-point"))
    if population and year and abs(population.year - year) >= _YEARS_THAT_MATTER:
        found.append(warning("residents-of-another-year", residents=str(population.year), year=str(year)))
    return found


async def ask(services: Services, look: Look, question: Question, kind: str) -> Asked:
    table = await whole_table(services, look)
    narrowed = await browsed(services, table, look)
    settled = await services.query_workers.run(plan, narrowed, question)
    year, population = _year_of(settled, table), None
    if settled.per == "residents":
        population = await population_for(services, AREA_TABLES[settled.by.areas].area.edition, year)
    sql = statement(settled, headings(settled, look.language), population.columns if population else None)
    tables = {"t": table.ref} | ({RESIDENTS_ALIAS: population.ref} if population else {})
    drawing = None
    if kinds := kinds_for(settled):
        chosen = next((own for own in kinds if own == kind), kinds[0])
        counted = population.year if population else None
        drawing = drawing_for(settled, table, narrowed.selection, counted, chosen, look.language)
    return Asked(settled, sql, tables, kinds, drawing, _remarks(settled, question, population, year))
