"""Shows form.qml. Qt Quick Controls 6.4 has no date field, and no list of several, tree or table ready to use."""

import json
from pathlib import Path

from PyQt6 import QtCore, QtGui, QtQml
from record import COUNTRIES, QUESTION, SIZES, keep

app, engine = QtGui.QGuiApplication([]), QtQml.QQmlApplicationEngine()
engine.rootContext().setContextProperty("given", {"countries": COUNTRIES, "sizes": SIZES, "question": QUESTION})
engine.load(str(Path(__file__).with_name("form.qml")))
timer = QtCore.QTimer(interval=100)
timer.timeout.connect(lambda: keep(**json.loads(engine.rootObjects()[0].property("record"))))
timer.start()
app.exec()
