"""The form in Qt Widgets, which has no switch."""

from PyQt6 import QtCore, QtWidgets
from record import COUNTRIES, FOODS, LIMITS, QUESTION, SIZES, TOPPINGS, keep

app, window, done = QtWidgets.QApplication([]), QtWidgets.QMainWindow(windowTitle="Order"), {}
name, quantity = QtWidgets.QLineEdit(), QtWidgets.QSpinBox(minimum=1)
due = QtWidgets.QDateEdit(QtCore.QDate(2030, 6, 1), calendarPopup=True, displayFormat="dd/MM/yyyy")
country = QtWidgets.QComboBox(editable=True)
country.addItems(COUNTRIES)
toppings = QtWidgets.QListWidget(selectionMode=QtWidgets.QListWidget.SelectionMode.ExtendedSelection, maximumHeight=90)
toppings.addItems(TOPPINGS)
sizes, row = [QtWidgets.QRadioButton(size) for size in SIZES], QtWidgets.QHBoxLayout()
for size in sizes:
    row.addWidget(size)
gift = QtWidgets.QCheckBox("Gift wrap")
volume = QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, maximum=100, value=20)
tree = QtWidgets.QTreeWidget(headerHidden=True)
for kind, members in FOODS.items():
    QtWidgets.QTreeWidgetItem(tree, [kind]).addChildren([QtWidgets.QTreeWidgetItem([each]) for each in members])
table = QtWidgets.QTableWidget(len(LIMITS), 2)
table.setHorizontalHeaderLabels(["Person", "Limit"])
for number, cells in enumerate(LIMITS):
    for column, text in enumerate(cells):
        table.setItem(number, column, QtWidgets.QTableWidgetItem(text))

tabs, submit = QtWidgets.QTabWidget(), QtWidgets.QPushButton("Submit")
first = {"Name": name, "Quantity": quantity, "Due date": due, "Country": country, "Toppings": toppings, "Size": row}
for title, rows in {
    "General": first | {"": gift, "Volume": volume},
    "Details": {"Food": tree, "Limits": table},
}.items():
    form = QtWidgets.QFormLayout(page := QtWidgets.QWidget())
    for label, widget in rows.items():
        form.addRow(label, widget)
    tabs.addTab(page, title)
column = QtWidgets.QVBoxLayout(centre := QtWidgets.QWidget())
column.addWidget(tabs)
column.addWidget(submit)
window.setCentralWidget(centre)
menu = window.menuBar().addMenu("Actions")
for label in ("Duplicate", "Archive"):
    menu.addAction(label, lambda label=label: done.update(action=label))
box = QtWidgets.QMessageBox
submit.clicked.connect(lambda: done.update(sent=box.question(window, "Confirm", QUESTION) == box.StandardButton.Yes))
timer = QtCore.QTimer(interval=100)
timer.timeout.connect(
    lambda: keep(
        text=name.text(),
        number=quantity.value(),
        date=due.date().toString("yyyy-MM-dd"),
        choice=country.itemText(country.currentIndex()),
        several=sorted(item.text() for item in toppings.selectedItems()),
        radio=next((size.text() for size in sizes if size.isChecked()), None),
        checkbox=gift.isChecked(),
        slider=volume.value(),
        tabs=tabs.tabText(tabs.currentIndex()),
        tree=next((item.text(0) for item in tree.selectedItems()), None),
        table=[table.item(number, 1).text() for number in range(len(LIMITS))],
        menu=done.get("action"),
        confirmation=done.get("sent"),
    )
)
timer.start()
window.resize(520, 480)
window.show()
app.exec()
