import re

APT = ["lyx"]  # with no LaTeX, so it warns at the start that the class is missing
PARAGRAPHS = ["Garden report", "Spring", "The roses came early this year."]
HEADER = r"""#LyX 2.3 created this file.
\lyxformat 544
\begin_document
\begin_header
\textclass article
\end_header
\begin_body
"""


def prepare(place):
    body = "".join(f"\\begin_layout Standard\n{text}\n\\end_layout\n" for text in PARAGRAPHS)
    place.write("report.lyx", HEADER + body + "\\end_body\n\\end_document\n")


def heading(place):
    found = re.findall(r"\\begin_layout (\S+)\n(.*?)\n\\end_layout", place.read("report.lyx"), re.DOTALL)
    layouts = ["Standard", "Section", "Standard", "Standard"]
    return found == list(zip(layouts, [*PARAGRAPHS, "So did the tulips."], strict=True))


def page(place):
    settings = {r"\papersize a5paper", r"\paperorientation landscape", r"\papersides 2"}
    return settings <= set(place.read("report.lyx").splitlines())
