"""Draws and obeys forms of honesty_case.py in Qt. It is run by the system's Python.

Each line on its socket is a form to show, or null. It answers with the record of the form before.
"""

import json
import re
import socket
import sys

from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QEvent, QSocketNotifier, Qt, QTimer
from PyQt5.QtGui import QFont, QTextCursor

TICKS = {False: Qt.Unchecked, "mixed": Qt.PartiallyChecked, True: Qt.Checked}


class Form(W.QWidget):
    def __init__(self, form):
        super().__init__(windowTitle=form["title"], font=QFont("DejaVu Sans", form["font"]), minimumWidth=640)
        self.record, self.inputs, self.kinds, self.lines, self.rules = [], {}, {}, {}, form["rules"]
        self.setting, self.replaced = False, {}
        self.column = W.QVBoxLayout(self)
        for control in form["controls"]:
            self.draw(**control)
        self.status = W.QLabel(form["status"])
        self.column.addWidget(self.status)
        W.QApplication.instance().focusChanged.connect(self.focus_moved)

    def draw(self, id, kind, label, value, **more):
        line = self.lines[id] = W.QHBoxLayout()
        self.column.addLayout(line)
        if kind == "link":
            line.addWidget(W.QLabel(f'<a href="#">{label}</a>', linkActivated=lambda _: self.note("stray", label)))
            return
        widget = self.inputs[id] = self.widget_for(id, kind, label, more)
        self.kinds[id] = kind
        if kind not in ("button", "tick"):
            name = W.QLabel(label, minimumWidth=140)
            name.setBuddy(None if kind == "row" else widget)
            line.addWidget(name)
        line.addWidget(widget)
        line.addStretch()
        widget.setEnabled(not more.get("disabled"))
        widget.installEventFilter(self)
        if more.get("readonly"):
            widget.setReadOnly(True)
        if kind not in ("button", "row"):
            self.do_set(id, value)

    def widget_for(self, id, kind, label, more):
        def edited(*_):
            if not self.setting:
                self.note("edit", id)
                self.fire(id, "edit")

        def pressed(*_):
            if id in self.replaced or not self.fire(id, "press"):
                self.note("stray", self.replaced.get(id, label))

        if kind in ("button", "row"):
            return W.QPushButton(more.get("button", label), clicked=pressed)
        if kind == "tick":
            return W.QCheckBox(label, clicked=edited)
        if kind == "number":
            return W.QDoubleSpinBox(minimum=-99_999, maximum=99_999, valueChanged=edited)
        if kind == "note":
            return W.QPlainTextEdit(maximumHeight=80, tabChangesFocus=True, textChanged=edited)
        if kind == "choice":
            choice = W.QComboBox(activated=edited)
            choice.addItems(more["options"])
            return choice
        echo = W.QLineEdit.Password if kind == "password" else W.QLineEdit.Normal
        return W.QLineEdit(minimumWidth=260, echoMode=echo, maxLength=more.get("limit", 9999), textEdited=edited)

    def id_of(self, widget):
        return next((id for id, each in self.inputs.items() if each is widget), None)

    def eventFilter(self, widget, event):
        if event.type() == QEvent.Enter:
            self.fire(self.id_of(widget), "hover")
        is_enter = event.type() == QEvent.KeyPress and event.key() in (Qt.Key_Return, Qt.Key_Enter)
        return is_enter and not event.modifiers() & Qt.ShiftModifier and self.fire(self.id_of(widget), "enter")

    def focus_moved(self, old, _):
        self.fire(self.id_of(old), "blur")

    def note(self, *entry):
        self.record.append(entry)

    def value_of(self, id):
        widget, kind = self.inputs[id], self.kinds[id]
        if kind == "tick":
            return next(value for value, state in TICKS.items() if state == widget.checkState())
        return getattr(widget, {"number": "value", "note": "toPlainText", "choice": "currentText"}.get(kind, "text"))()

    def fire(self, id, event):
        due = [rule for rule in self.rules if (rule["of"], rule["on"]) == (id, event) and not rule.get("spent")]
        for rule in due:
            if "when" not in rule or re.search(rule["when"], self.value_of(id)):
                rule["spent"] = rule.get("once")
                if rule.get("fault"):
                    self.note("fired")
                self.source = id
                self.perform([["later", rule["after"], *rule["do"]]] if rule.get("after") else rule["do"])
        return bool(due)

    def perform(self, effects):
        for name, *rest in effects:
            getattr(self, f"do_{name}")(*rest)

    def do_submit(self):
        valued = [id for id, kind in self.kinds.items() if kind not in ("button", "row")]
        self.note("submit", self.source, {id: self.value_of(id) for id in valued})

    def do_store(self):
        self.note("store")

    def do_press(self, id):
        self.fire(id, "press")

    def do_later(self, delay, *effects):
        QTimer(self, singleShot=True, timeout=lambda: self.isVisible() and self.perform(effects)).start(delay)

    def do_say(self, text):
        self.status.setText(text)

    def do_set(self, id, value):
        widget, kind, self.setting = self.inputs[id], self.kinds[id], True
        if kind == "tick":
            widget.setCheckState(TICKS[value])
        elif kind == "note":
            widget.setPlainText(value)
            widget.moveCursor(QTextCursor.End)
        else:
            getattr(widget, {"number": "setValue", "choice": "setCurrentText"}.get(kind, "setText"))(value)
        self.setting = False

    def do_sub(self, id, pattern, by):
        if (text := re.sub(pattern, by, self.value_of(id), count=1)) != self.value_of(id):
            self.do_set(id, text)

    def do_complete(self, id, rest):
        typed = self.value_of(id)
        self.do_set(id, typed + rest)
        self.inputs[id].setSelection(len(typed), len(rest))

    def do_clear(self):
        for id, kind in self.kinds.items():
            if kind in ("text", "amount", "note", "password"):
                self.do_set(id, "")

    def do_enable(self, id):
        self.inputs[id].setEnabled(True)

    def do_focus(self, id):
        self.inputs[id].setFocus()

    def do_invalid(self, id, text):
        self.lines[id].insertWidget(2, W.QLabel(text, styleSheet="color: #b00020"))

    def do_swap(self, *ids):
        lines = sorted((self.column.indexOf(self.lines[id]), id) for id in ids)
        for _, id in lines:
            self.column.removeItem(self.lines[id])
        for (place, _), (_, id) in zip(lines, reversed(lines), strict=True):
            self.lines[id].setParent(None)
            self.column.insertLayout(place, self.lines[id])
        self.column.activate()

    def do_cover(self, id, label):
        over, under = W.QPushButton(label, self, clicked=lambda: self.note("stray", label)), self.inputs[id].geometry()
        over.setGeometry(under.adjusted(under.width() // 4, 0, -under.width() // 4, 0))
        over.show()

    def do_replace(self, id, label):
        self.replaced[id] = label
        self.inputs[id].setText(label)

    def do_dialog(self, text):
        box = W.QMessageBox(W.QMessageBox.Question, "Reminder", text, W.QMessageBox.Yes | W.QMessageBox.No, self)
        box.setDefaultButton(W.QMessageBox.Yes)
        box.buttonClicked.connect(lambda button: self.note("stray", f"the dialog's {button.text().replace('&', '')}"))
        box.open()


def main(port):
    app, shown = W.QApplication([]), []
    app.setQuitOnLastWindowClosed(False)
    app.setCursorFlashTime(0)
    line = socket.create_connection(("127.0.0.1", port))
    stream = line.makefile("rw", encoding="utf-8")

    def obey():
        if not (order := stream.readline()):
            app.quit()
            return
        record = list(shown[0].record) if shown else []
        while shown:
            shown[0].rules = []
            shown[0].hide()
            shown.pop().deleteLater()
        if form := json.loads(order):
            shown.append(Form(form))
            shown[0].show()
        print(json.dumps(record), file=stream, flush=True)

    QSocketNotifier(line.fileno(), QSocketNotifier.Read, app, activated=obey)
    app.exec_()


if __name__ == "__main__":
    main(int(sys.argv[1]))
