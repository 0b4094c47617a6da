"""Makes the files in this folder. Everything in them is made up.

It needs LibreOffice, Chromium, and the Python packages Pillow and openpyxl. The tests need none of them.
"""
import datetime, pathlib, shutil, subprocess, tempfile

import openpyxl
from PIL import Image, ImageOps

here, scratch = pathlib.Path(__file__).resolve().parent, pathlib.Path(tempfile.mkdtemp())


def run(*command):
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)


book = openpyxl.Workbook()
sheet = book.active
sheet.append(["Item", "Date", "Debit", "Credit", "Cost"])
sheet.append(["Nails", datetime.date(2025, 3, 4), 1234.5, None, 777])
sheet.append(["Refund", datetime.date(2025, 3, 17), None, -0.1 - 0.2, 777])
sheet.append(["Draft", None, 999])
sheet.append(["Total", None, "=C2+D3", 0.19])
formats = {"B2": "dd.mm.yyyy", "B3": "d mmm yyyy", "C2": "#,##0.00 [$€-407]", "D3": "0.00;(0.00)", "C5": "0.00", "D5": "0%"}
for cell, code in formats.items():
    sheet[cell].number_format = code
sheet.row_dimensions[4].hidden = sheet.column_dimensions["E"].hidden = True
book.save(scratch / "book.xlsx")
run("soffice", "--headless", "--convert-to", "xlsx:Calc MS Excel 2007 XML", "--outdir", "out", "book.xlsx")
shutil.copy(scratch / "out/book.xlsx", here / "libreoffice.xlsx")
run("soffice", "--headless", "--infilter=HTML (StarWriter)", "--convert-to", "docx:MS Word 2007 XML", here / "bill.html")
shutil.copy(scratch / "bill.docx", here / "libreoffice.docx")

chromium = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]
run(*chromium, "--screenshot=page.png", "--window-size=500,500", "--force-device-scale-factor=2", (here / "bill.html").as_uri())
page = Image.open(scratch / "page.png").convert("L")
page = ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 30, 255)
page.save(here / "upright.png", optimize=True)
page.rotate(183, Image.BICUBIC, expand=True, fillcolor=255).save(here / "upside-down-and-tilted.png", optimize=True)
exif = Image.Exif()
exif[0x0112] = 6
page.rotate(90, expand=True).save(here / "exif.jpg", exif=exif, quality=60)
page.save(here / "upright.gif")
fax = page.point(lambda grey: 255 * (grey > 160)).convert("1")
fax.save(here / "group4.tif", compression="group4", save_all=True, append_images=[fax.rotate(90, expand=True)])
fax.save(here / "group3.tif", compression="group3")
fax.save(here / "lzw.tif", compression="tiff_lzw")
page.convert("RGB").save(here / "jpeg.tif", compression="jpeg", quality=40)
fax.save(here / "scan.pdf", resolution=400, save_all=True, append_images=[fax.rotate(90, expand=True)])
