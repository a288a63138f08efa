"""The styles of an XLS sheet."""

import io

from app.readers.formats.styles.number_formats import applies, format_of, spaces_before_text
from app.readers.grid import SPACES_PER_INDENT, FormattedCell, Merge, Styles

_RIGHT_ALIGNED = 3


def xls_styles(data: bytes, name: str) -> Styles:
    import xlrd

    # Many programs write a container that xlrd finds fault with and Excel does not.
    with xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ignore_workbook_corruption=True, logfile=io.StringIO()
    ) as book:
        sheet = book.sheet_by_name(name)
        codes = [getattr(book.format_map.get(style.format_key), "format_str", None) or "" for style in book.xf_list]
        formats = list(map(format_of, codes))
        indents = [
            style.alignment.indent_level * SPACES_PER_INDENT * (style.alignment.hor_align != _RIGHT_ALIGNED)
            + spaces_before_text(code)
            for style, code in zip(book.xf_list, codes, strict=True)
        ]
        styles = Styles([Merge(top + 1, left, bottom, right - 1) for top, bottom, left, right in sheet.merged_cells])
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.value != "" and (indent := indents[cell.xf_index]):
                    styles.indents[row + 1, column] = indent
                if isinstance(cell.value, float) and (format := formats[cell.xf_index]) and applies(format, cell.value):
                    styles.formatted.append(FormattedCell(row + 1, column, format, cell.value))
        return styles
