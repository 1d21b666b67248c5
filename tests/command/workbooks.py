"""Writes workbooks part by part, so that a test can store just what Excel or another program would."""

import io
import zipfile
from xml.sax.saxutils import escape

KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
FORMATS = {"date": 14, "moment": 22, "time": 21, "duration": 46, "own": 164}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def stored(value, style=None, kind="n", more=""):
    """A cell with this very text as its value."""
    number = 0 if style is None else 1 + list(FORMATS).index(style)
    return (f'<c s="{number}" t="{kind}">{more}<v>{value}</v></c>',)


def cell(value):
    if isinstance(value, tuple):
        return value[0]
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
    if value is None:
        return "<c/>"
    return stored(int(value), kind="b")[0] if isinstance(value, bool) else stored(value)[0]


def sheet(rows):
    lines = rows if isinstance(rows, str) else "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    return f"<worksheet><sheetData>{lines}</sheetData></worksheet>"


def relations(targets):
    links = (f'<Relationship Id="{name}" Type="{KINDS}/{kind}" Target="{to}"/>' for name, kind, to in targets)
    return f"<Relationships>{''.join(links)}</Relationships>"


def workbook(rows=None, *, texts="", own_format="General", from_1904=False, **sheets):
    """The rows of a sheet are lists of values, or XML."""
    sheets = sheets or {"Data": rows}
    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in [0, *FORMATS.values()])
    code = escape(own_format, {'"': "&quot;"})
    parts = [(name, "worksheet", f"sheets/{name}.xml") for name in sheets]
    return zipped(
        {
            "_rels/.rels": relations([("book", "officeDocument", "xl/workbook.xml")]),
            "xl/workbook.xml": f'<workbook><workbookPr date1904="{from_1904:d}"/><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relations(
                [*parts, ("a", "styles", "/xl/styles.xml"), ("b", "sharedStrings", "../xl/texts.xml")]
            ),
            "xl/styles.xml": f'<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>'
            f"<cellXfs>{styles}</cellXfs></styleSheet>",
            "xl/texts.xml": f"<sst>{texts}</sst>",
        }
        | {f"xl/sheets/{name}.xml": sheet(content) for name, content in sheets.items()}
    )
