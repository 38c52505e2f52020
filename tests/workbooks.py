"""Makes workbooks of tables that are typed as CSV."""

import csv
from html import escape
from zipfile import ZipFile

from xlsxwriter import Workbook

_OPEN = "urn:oasis:names:tc:opendocument:xmlns"
_ODS = "application/vnd.oasis.opendocument.spreadsheet"


def _rows(table):
    return [
        [float(cell) if cell.lstrip("-").replace(".", "").isdecimal() else cell for cell in row]
        for row in csv.reader(table.splitlines())
    ]


def write_xlsx(path, *tables, hidden=0):
    """A sheet for each table; the first few may be hidden. A cell such as #N/A is that error."""
    with Workbook(path) as book:
        for place, table in enumerate(tables):
            page = book.add_worksheet()
            if place < hidden:
                page.hide()
            elif place == hidden:
                page.activate()
            for line, row in enumerate(_rows(table)):
                for column, cell in enumerate(row):
                    failed = str(cell).startswith("#")
                    page.write(line, column, *(("=NA()", None, cell) if failed else (cell,)))
    return path


def write_ods(path, *tables, repeats=(1, 1)):
    """Likewise. Each row and each cell stands for as many as `repeats` says."""

    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, float) else '"string"'
        return (
            f'<table:table-cell table:number-columns-repeated="{repeats[1]}" '
            f"office:value-type={kind}><text:p>{escape(str(value))}</text:p></table:table-cell>"
        )

    def row(values):
        cells = "".join(map(cell, values))
        return (
            f'<table:table-row table:number-rows-repeated="{repeats[0]}">{cells}</table:table-row>'
        )

    sheets = "".join(
        f'<table:table table:name="Sheet{at}">{"".join(map(row, _rows(table)))}</table:table>'
        for at, table in enumerate(tables, 1)
    )
    spaces = " ".join(f'xmlns:{name}="{_OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    with ZipFile(path, "w") as packed:
        packed.writestr("mimetype", _ODS)
        packed.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        packed.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{sheets}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path
