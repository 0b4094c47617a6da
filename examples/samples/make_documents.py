#!/usr/bin/env python3
"""Writes the made-up documents of `supplier_invoice` and `bank_statement`, each as source.pdf and as source.txt.

A document is a list of rows, and a row is a list of cells. A cell is a column and a text; a text that starts with `>` ends
at its column. Both files are set in a font of fixed width, so they have the same layout.
"""

import zlib
from pathlib import Path


def table(columns, *rows):
    """A negative column is the right edge of its cells."""
    return [[(abs(at), ">" * (at < 0) + text) for at, text in zip(columns, row) if text] for row in rows]


INVOICE = [
    *table(
        [0, 50, 66],
        ["Nordlicht Office Supplies GmbH", "INVOICE"],
        ["Am Leuchtturm 4, 24103 Kiel", "Invoice number", "NL-2026-0417"],
        ["VAT number DE123456788", "Invoice date", "13 April 2026"],
        ["", "Due date", "13 May 2026"],
        ["To: Marlow Bakery GmbH", "Your order", "PO-7731"],
        ["Backstrasse 12, 20095 Hamburg"],
        [],
    ),
    *table(
        [0, -42, -56, -64, -80],
        ["Description", "Quantity", "Unit price", "VAT", "Amount EUR"],
        ["Office chair, model Fjord", "4", "219.00", "19%", "876.00"],
        ["Copy paper A4, box of 2500", "6", "23.90", "19%", "143.40"],
        ["Handbook of bookkeeping", "2", "35.00", "7%", "70.00"],
        [],
    ),
    *table(
        [42, -80],
        ["Net total", "1,089.40"],
        ["VAT 19% on 1,019.40", "193.69"],
        ["VAT 7% on 70.00", "4.90"],
        ["Total due EUR", "1,287.99"],
        [],
    ),
    [(0, "Please pay to IBAN DE89 3704 0044 0532 0130 00. This invoice is made up.")],
]

STATEMENT = [
    [(0, "Port Ellis Savings Bank"), (80, ">STATEMENT")],
    [(0, "Account GB29 NWBK 6016 1331 9268 19, in GBP")],
    [(0, "1 April 2026 to 30 April 2026")],
    [],
    *table(
        [0, 9, -54, -66, -80],
        ["Date", "Details", "Paid out", "Paid in", "Balance"],
        ["", "Opening balance", "", "", "1,250.00"],
        ["02 Apr", "Card payment, Harbour Hardware", "61.20"],
        ["02 Apr", "Direct debit, Ellis Water", "38.65", "", "1,150.15"],
        ["09 Apr", "Standing order, Quay Lettings", "1,325.00"],
        ["09 Apr", "Card payment, Port Garage", "45.00", "", "219.85 OD"],
        ["24 Apr", "Transfer from Marlow Bakery", "", "2,140.50"],
        ["24 Apr", "Account fee", "8.50", "", "1,912.15"],
        ["", "Closing balance", "", "", "1,912.15"],
        [],
    ),
    [(0, "OD means overdrawn. This statement is made up.")],
]


def placed(row):
    """Each cell's first column, and its text."""
    return [(at - len(text) + 1, text[1:]) if text.startswith(">") else (at, text) for at, text in row]


def as_text(rows):
    lines = []
    for row in rows:
        line = ""
        for at, text in placed(row):
            line = line.ljust(at) + text
        lines.append(line + "\n")
    return "".join(lines).encode()


def as_pdf(rows):
    """One A4 page in 10-point Courier, whose letters are 6 points wide."""
    cells = [(57 + 6 * at, 780 - 16 * line, text) for line, row in enumerate(rows) for at, text in placed(row)]
    content = zlib.compress("".join(f"BT /F 10 Tf {x} {y} Td <{text.encode().hex()}> Tj ET\n" for x, y, text in cells).encode())
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 4 0 R >> >> /Contents 5 0 R >>",
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(content), content),
    ]
    # The zero byte tells git that the file is binary, so that its line ends stay as they are.
    file, offsets = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\0\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    return file + b"xref\n0 %d\n%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, offsets, size, len(file))


for name, document in [("supplier_invoice", INVOICE), ("bank_statement", STATEMENT)]:
    folder = Path(__file__).parent / name
    (folder / "source.txt").write_bytes(as_text(document))
    (folder / "source.pdf").write_bytes(as_pdf(document))
