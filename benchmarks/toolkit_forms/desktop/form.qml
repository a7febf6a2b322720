import QtQuick
import QtQuick.Controls
import QtQuick.Layouts

ApplicationWindow {
    id: window
    title: "Order"; width: 520; height: 520; visible: true
    property string action
    property bool sent
    property string record: JSON.stringify({
        text: name.text, number: quantity.value, choice: country.currentText,
        radio: sizes.checkedButton ? sizes.checkedButton.text : null, checkbox: gift.checked, "switch": express.checked,
        slider: volume.value, tabs: tabs.currentItem ? tabs.currentItem.text : null, menu: action, confirmation: sent
    })
    menuBar: MenuBar {
        Menu {
            title: "Actions"
            MenuItem { text: "Duplicate"; onTriggered: window.action = text }
            MenuItem { text: "Archive"; onTriggered: window.action = text }
        }
    }
    ButtonGroup { id: sizes }
    ColumnLayout {
        anchors.fill: parent; anchors.margins: 12
        TabBar { id: tabs; Layout.fillWidth: true; TabButton { text: "General" } TabButton { text: "Details" } }
        StackLayout {
            currentIndex: tabs.currentIndex
            GridLayout {
                columns: 2
                Label { text: "Name" } TextField { id: name; Layout.fillWidth: true }
                Label { text: "Quantity" } SpinBox { id: quantity; from: 1; editable: true }
                Label { text: "Country" } ComboBox { id: country; model: given.countries; editable: true }
                Label { text: "Size" }
                Row { Repeater { model: given.sizes; RadioButton { text: modelData; ButtonGroup.group: sizes } } }
                Label {} CheckBox { id: gift; text: "Gift wrap" }
                Label {} Switch { id: express; text: "Express" }
                Label { text: "Volume" } Slider { id: volume; to: 100; value: 20; stepSize: 1 }
            }
            Label { text: "Nothing more is needed." }
        }
        Button { text: "Submit"; onClicked: question.open() }
    }
    Dialog {
        id: question
        title: "Confirm"; modal: true; anchors.centerIn: parent; standardButtons: Dialog.Yes | Dialog.No
        Label { text: given.question }
        onAccepted: window.sent = true
    }
}
