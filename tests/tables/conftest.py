import openpyxl
import pytest

from helpers import load_table


@pytest.fixture
def load(tmp_path):
    """Save text as a file and load it."""

    def load(text, target="q", name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode("utf-8"))
        return load_table(path, target=target, **options)

    return load


@pytest.fixture
def workbook(tmp_path):
    """Save lists of rows as the sheets of a workbook."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook
