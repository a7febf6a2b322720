APT = ["qpdfview"]
SETTINGS = ".config/qpdfview/qpdfview.conf"
PAGES = ["Welcome", "Safety", "Cleaning", "Warranty"]


def prepare(place):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(PAGES)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(PAGES)}/MediaBox[0 0 420 595]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for title in PAGES:
        text = f"BT /F 24 Tf 50 530 Td ({title}) Tj ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    place.write("manual.pdf", body + table + trailer)
    # Bookmarks are written to disk only with this setting.
    place.write(place.home / SETTINGS, "[mainWindow]\nrestoreBookmarks=true\n")


def bookmark(place):
    database = place.home / ".local/share/qpdfview/qpdfview/database"
    query = "select page, label, comment from bookmarks_v3"
    return database.exists() and place.sql(database, query) == [(3, "Descaling", "Once a month")]


def settings(place):
    saved = place.read(place.home / SETTINGS).splitlines()
    return {"restoreTabs=true", "tabPosition=1", "recentlyUsedCount=20"} <= set(saved)
