"""Galleries in a Qt 5 style, drawn off the screen: `qt.py FOLDER NAME STYLE COUNT`."""

import os
import random
import sys

import plan
from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QPoint, Qt
from PyQt5.QtGui import QColor, QFont, QPalette


def build(item, rng):
    match item.kind:
        case "checkbox":
            widget = W.QCheckBox(item.label)
            widget.setCheckState(2 * ("checked" in item.states) + ("mixed" in item.states))
        case "radio":
            widget = W.QRadioButton(item.label, autoExclusive=False, checked="checked" in item.states)
        case "slider":
            widget = W.QSlider(Qt.Horizontal, value=round(99 * item.share), tickPosition=rng.choice((0, 0, 2)))
        case "field":
            widget = W.QLineEdit(**{rng.choice(("text", "text", "placeholderText")): item.value})
            widget.setClearButtonEnabled(rng.random() < 0.15)
        case "number":
            widget = rng.choice((W.QSpinBox(value=round(99 * item.share)), W.QDoubleSpinBox(), W.QDateEdit()))
        case "combobox":
            widget = W.QComboBox(editable=rng.random() < 0.3)
            widget.addItem(item.value)
        case "textarea":
            widget = W.QPlainTextEdit("\n".join(item.lines[: rng.randint(0, 3)]))
        case "button":
            widget = W.QPushButton(item.label, default=rng.random() < 0.2)
        case "icon button":
            widget = W.QToolButton(text=rng.choice(("...", "+", "-", "X", "7")), arrowType=rng.choice((0, 0, 2, 4)))
        case "progress":
            bar = W.QScrollBar(Qt.Horizontal, pageStep=rng.randint(10, 80))
            widget = rng.choice((W.QProgressBar(textVisible=rng.random() < 0.5), bar))
            widget.setValue(round(99 * item.share))
        case "tabs":
            widget = W.QTabWidget()
            for name in item.lines[:3]:
                widget.addTab(W.QWidget(), name[:6])
        case "list":
            widget = W.QListWidget(alternatingRowColors=rng.random() < 0.3)
            widget.addItems(item.lines)
            widget.setCurrentRow(1)
        case "table":
            widget = W.QTableWidget(3, 3)
            for row, line in enumerate(item.lines[:3]):
                widget.setItem(row, row % 2, W.QTableWidgetItem(line))
        case "group":
            widget = W.QGroupBox(item.label)
            W.QVBoxLayout(widget).addWidget(W.QLabel(item.value[:24]))
        case "rule":
            widget = W.QFrame(frameShape=W.QFrame.HLine, frameShadow=W.QFrame.Sunken, minimumWidth=240)
        case _:
            widget = W.QLabel(item.label)
    if item.kind in ("slider", "field", "combobox", "progress"):
        widget.setFixedWidth(item.width + 30)
    if item.kind in ("textarea", "list", "table", "tabs"):
        widget.setFixedSize(max(item.width + 30, 190), rng.randint(70, 120))
    widget.setEnabled("disabled" not in item.states)
    widget.setAttribute(Qt.WA_UnderMouse, "hovered" in item.states)
    return widget


def place(item, widget, window):
    box = widget.rect()
    if item.kind in ("checkbox", "radio"):
        part = W.QStyle.SE_CheckBoxIndicator if item.kind == "checkbox" else W.QStyle.SE_RadioButtonIndicator
        widget.initStyleOption(option := W.QStyleOptionButton())
        box = widget.style().subElementRect(part, option, widget)
    corner = widget.mapTo(window, QPoint(box.x(), box.y()))
    return corner.x(), corner.y(), corner.x() + box.width(), corner.y() + box.height()


def main(folder, name, style, count):
    # Kvantum's themes are one style, which reads their name from its settings.
    is_themed, scale = style.startswith("Kv"), float(os.environ.get("QT_SCALE_FACTOR", 1))
    application = W.QApplication(["gallery", "-style", "kvantum" if is_themed else style])
    usual = application.palette()
    for number in range(int(count)):
        rng = random.Random(f"{style} {scale} {number}")
        application.setFont(QFont(rng.choice(plan.FONTS), rng.randint(8, 12)))
        tone = rng.choice((rng.randint(40, 70), rng.randint(190, 250)))
        application.setPalette(QPalette(QColor(tone, tone, tone)) if rng.random() < 0.35 * (not is_themed) else usual)
        window, shown = W.QWidget(), []
        columns = W.QHBoxLayout(window)
        for _ in range(4):
            items, is_dense = plan.items(rng, 22)
            columns.addLayout(column := W.QVBoxLayout(spacing=rng.choice((0, 4) if is_dense else (2, 6, 12))))
            for item in (each for each in items if each.kind != "switch"):
                column.addLayout(row := W.QHBoxLayout())
                if rng.random() < 0.4 and not is_dense:
                    row.addWidget(W.QLabel(plan.words(rng)[:9]))
                row.addWidget(widget := build(item, rng))
                row.addStretch()
                shown += [(item, widget)] * (item.kind in plan.ROLES)
            column.addStretch()
        window.show()
        application.processEvents()
        next((widget for item, widget in shown if "focused" in item.states), window).setFocus(Qt.TabFocusReason)
        picture = window.grab()
        picture.save(f"{folder}/images/" + (image := f"qt-{style}-{scale}-gallery-{number}.png"), quality=85)
        controls = [
            plan.control(item, [scale * edge for edge in place(item, widget, window)]) for item, widget in shown
        ]
        plan.record(folder, image, (picture.width(), picture.height()), name, controls)
        window.close()


main(*sys.argv[1:])
