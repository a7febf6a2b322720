"""A Qt table that fetches its rows as it is scrolled. Its last column is hidden."""

import json
import sys
from pathlib import Path

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtWidgets import QApplication, QTableView

HEADER, *ROWS = json.loads(Path("rows.json").read_text())


class Model(QAbstractTableModel):
    fetched = 40

    def rowCount(self, _=None):
        return min(self.fetched, len(ROWS))

    def columnCount(self, _=None):
        return len(HEADER) + 1

    def data(self, index, role):
        return [*ROWS[index.row()], "hidden"][index.column()] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, number, way, role):
        if role == Qt.ItemDataRole.DisplayRole:
            return [*HEADER, "Key"][number] if way == Qt.Orientation.Horizontal else number + 1
        return None

    def canFetchMore(self, _):
        return self.fetched < len(ROWS)

    def fetchMore(self, _):
        self.beginInsertRows(QModelIndex(), self.fetched, min(self.fetched + 40, len(ROWS)) - 1)
        self.fetched += 40
        self.endInsertRows()


application, view, model = QApplication([]), QTableView(), Model()
view.setModel(model)
view.hideColumn(len(HEADER))
view.verticalHeader().setVisible("--numbered" in sys.argv)
view.resize(420, 500)
view.show()
application.exec()
