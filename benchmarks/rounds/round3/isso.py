import httpx

PIP = ["isso==0.14.0"]
PAGE = """<!doctype html>
<meta charset="utf-8">
<title>Baking rye bread</title>
<body style="max-width: 46em; margin: auto; font-family: sans-serif">
<h1>Baking rye bread</h1>
<p>Let the dough rest overnight, and bake it for an hour.</p>
<script data-isso="/" src="/js/embed.min.js"></script>
<section id="isso-thread" data-title="Baking rye bread"></section>
"""
SETTINGS = """[general]
dbpath = comments.db
host = {url}
[moderation]
enabled = true
[guard]
enabled = false
[admin]
enabled = true
password = practice-only-1
"""
# Isso is embedded in a site's page, so one server gives both.
SITE = """import sys

from isso import config, make_app
from werkzeug.middleware.shared_data import SharedDataMiddleware
from werkzeug.serving import run_simple

app = make_app(config.load(config.default_file(), "isso.cfg"))
run_simple("127.0.0.1", int(sys.argv[1]), SharedDataMiddleware(app, {"/bread.html": "bread.html"}), threaded=True)
"""
COMMENTS = {"Marta": "Can I use spelt instead?", "Jonas": "It came out very well.", "Dealz": "Buy cheap watches"}


def prepare(place):
    place.write("bread.html", PAGE)
    place.write("isso.cfg", SETTINGS.format(url=place.url))
    place.write("serve.py", SITE)


def server(place):
    return [place.tools / "bin/python", "serve.py", str(place.port)]


def fill(place):
    for author, text in COMMENTS.items():
        comment = {"author": author, "text": text, "title": "Baking rye bread"}
        httpx.post(f"{place.url}/new?uri=/bread.html", json=comment, timeout=60).raise_for_status()
    place.sql("comments.db", "update comments set mode = 1 where author = 'Marta'")


def comment(place):
    found = place.sql("comments.db", "select author, email, text, parent from comments where id > 3")
    return found == [("Kim", "kim@example.org", "Yes, with less water.", 1)]


def moderate(place):
    return place.sql("comments.db", "select author, mode from comments order by id") == [("Marta", 1), ("Jonas", 1)]
