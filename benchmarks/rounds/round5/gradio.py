import json

PIP = ["gradio==6.34.0"]
APP = """
import json
import sys
from pathlib import Path

import gradio as gr


def book(*values):
    Path("booking.json").write_text(json.dumps(values))
    return f"Booked for {values[0]}"


def claim(file, amount, kinds, comment):
    Path("claim.json").write_text(json.dumps([file and Path(file).read_text(), amount, sorted(kinds or []), comment]))
    return "Claim received"


with gr.Blocks(title="Front desk", analytics_enabled=False) as app:
    with gr.Tab("Booking"):
        fields = [
            gr.Textbox(label="Name"),
            gr.Dropdown(["Library", "Garden room", "Main hall"], label="Room"),
            gr.Slider(1, 40, value=2, step=1, label="Guests"),
            gr.Radio(["Morning", "Afternoon", "Evening"], label="Time"),
            gr.CheckboxGroup(["Projector", "Coffee", "Whiteboard"], label="Extras"),
        ]
        gr.Button("Book", variant="primary").click(book, fields, gr.Textbox(label="Result"))
    with gr.Tab("Expenses"):
        fields = [
            gr.File(label="Receipt"),
            gr.Number(label="Amount"),
            gr.Dropdown(["Hotel", "Meals", "Taxi", "Train"], multiselect=True, label="Categories"),
        ]
        with gr.Accordion("More details", open=False):
            fields.append(gr.Textbox(label="Comment", lines=2))
        gr.Button("Submit", variant="primary").click(claim, fields, gr.Textbox(label="Status"))

theme = gr.themes.Default(font=["sans-serif"], font_mono=["monospace"])
app.launch(server_name="127.0.0.1", server_port=int(sys.argv[1]), theme=theme, ssr_mode=False)
"""
RECEIPT = "Train and lunch, 84.50\n"


def prepare(place):
    place.write("app.py", APP)
    place.write("receipt.txt", RECEIPT)


def server(place):
    settings = ["GRADIO_ANALYTICS_ENABLED=False", "HF_HUB_OFFLINE=1", f"GRADIO_TEMP_DIR={place.work / 'tmp'}"]
    return ["env", *settings, place.tools / "bin/python", "app.py", str(place.port)]


def booking(place):
    wanted = ["Amara Okafor", "Garden room", 12, "Afternoon", ["Projector", "Coffee"]]
    return json.loads(place.read("booking.json") or "[]") == wanted


def claim(place):
    return json.loads(place.read("claim.json") or "[]") == [RECEIPT, 84.5, ["Meals", "Train"], "Visit to Leeds"]
