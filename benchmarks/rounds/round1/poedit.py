APT = ["poedit"]
CATALOGUE = r"""msgid ""
msgstr ""
"Project-Id-Version: Shop 1\n"
"Language: de\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "Add to basket"
msgstr "In den Korb"

msgid "Shipping address"
msgstr ""

msgid "Choose a size"
msgstr ""

msgid "Thank you"
msgstr "Danke"
"""


def prepare(place):
    place.write("de.po", CATALOGUE)


def translate(place):
    return '# Ask the shop\n#, fuzzy\nmsgid "Choose a size"\nmsgstr "Größe wählen"' in place.read("de.po")


def properties(place):
    wanted = ["Project-Id-Version: Shop 2\\n", "Language-Team: Berlin office\\n", "charset=iso-8859-15"]
    return all(line.lower() in place.read("de.po").lower() for line in wanted)
