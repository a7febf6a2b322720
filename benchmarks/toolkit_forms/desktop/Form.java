import java.awt.*;
import java.nio.file.*;
import java.text.SimpleDateFormat;
import java.util.List;
import java.util.stream.*;
import javax.swing.*;
import javax.swing.tree.*;

/** The form in Swing, which has no switch. */
public class Form {
    static final String[] COUNTRIES = ("Argentina Australia Austria Belgium Brazil Canada Chile Denmark Egypt Finland "
        + "France Germany Greece India Ireland Italy Japan Kenya Mexico Norway Peru Poland Portugal Spain Sweden").split(" ");
    static String action = "";
    static boolean sent;

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(Form::build);
    }

    static JPanel page(Object... rows) {
        var page = new JPanel(new GridBagLayout());
        var place = new GridBagConstraints();
        place.insets = new Insets(4, 8, 4, 8);
        place.fill = GridBagConstraints.HORIZONTAL;
        for (int at = 0; at < rows.length; at += 2) {
            var label = new JLabel((String) rows[at]);
            var widget = (JComponent) rows[at + 1];
            if (!label.getText().isEmpty()) label.setLabelFor(widget);
            place.gridy = at;
            page.add(label, place);
            page.add(widget, place);
        }
        return page;
    }

    static JScrollPane scrolled(JComponent view, int height) {
        var pane = new JScrollPane(view);
        pane.setPreferredSize(new Dimension(300, height));
        return pane;
    }

    static String json(Object value) {
        if (value instanceof List<?> list) return list.stream().map(Form::json).collect(Collectors.joining(",", "[", "]"));
        return value instanceof String text ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : "" + value;
    }

    static void build() {
        var window = new JFrame("Order");
        var name = new JTextField(24);
        var quantity = new JSpinner(new SpinnerNumberModel(1, 1, 99, 1));
        var due = new JSpinner(new SpinnerDateModel());
        due.setEditor(new JSpinner.DateEditor(due, "dd.MM.yyyy"));
        due.setValue(java.sql.Timestamp.valueOf("2030-06-21 12:00:00"));
        var country = new JComboBox<>(COUNTRIES);
        country.setEditable(true);
        var toppings = new JList<>(new String[] {"Basil", "Cheese", "Ham", "Olives"});
        var sizes = new JPanel(new FlowLayout(FlowLayout.LEFT));
        var group = new ButtonGroup();
        for (var text : List.of("Small", "Medium", "Large")) {
            var size = new JRadioButton(text, text.equals("Small"));
            size.setActionCommand(text);
            group.add(size);
            sizes.add(size);
        }
        var gift = new JCheckBox("Gift wrap");
        var volume = new JSlider(0, 100, 20);
        var foods = new DefaultMutableTreeNode();
        for (var line : List.of("Fruit Apple Pear", "Vegetables Leek Onion")) {
            var kind = new DefaultMutableTreeNode(line.split(" ")[0]);
            Stream.of(line.split(" ")).skip(1).forEach(member -> kind.add(new DefaultMutableTreeNode(member)));
            foods.add(kind);
        }
        var tree = new JTree(foods);
        tree.setRootVisible(false);
        tree.setShowsRootHandles(true);
        var table = new JTable(new Object[][] {{"Ada", "100"}, {"Grace", "200"}, {"Linus", "300"}}, new Object[] {"Person", "Limit"});
        var tabs = new JTabbedPane();
        tabs.add("General", page("Name", name, "Quantity", quantity, "Due date", due, "Country", country,
            "Toppings", scrolled(toppings, 84), "Size", sizes, "", gift, "Volume", volume));
        tabs.add("Details", page("Food", scrolled(tree, 140), "Limits", scrolled(table, 100)));
        var submit = new JButton("Submit");
        submit.addActionListener(event ->
            sent = JOptionPane.showConfirmDialog(window, "Send this order?", "Confirm", JOptionPane.YES_NO_OPTION) == 0);
        var menu = new JMenu("Actions");
        for (var text : List.of("Duplicate", "Archive")) menu.add(text).addActionListener(event -> action = text);
        window.setJMenuBar(new JMenuBar());
        window.getJMenuBar().add(menu);
        window.add(tabs);
        window.add(submit, BorderLayout.SOUTH);
        window.pack();
        window.setLocationRelativeTo(null);
        window.setVisible(true);
        new Timer(100, event -> {
            Object[] state = {
                "text", name.getText(), "number", quantity.getValue(),
                "date", new SimpleDateFormat("yyyy-MM-dd").format(due.getValue()), "choice", country.getSelectedItem(),
                "several", toppings.getSelectedValuesList(), "radio", group.getSelection().getActionCommand(),
                "checkbox", gift.isSelected(), "slider", volume.getValue(), "tabs", tabs.getTitleAt(tabs.getSelectedIndex()),
                "tree", "" + tree.getLastSelectedPathComponent(),
                "table", IntStream.range(0, 3).mapToObj(row -> table.getValueAt(row, 1)).toList(),
                "menu", action, "confirmation", sent};
            var pairs = IntStream.range(0, state.length / 2).mapToObj(at -> json(state[2 * at]) + ":" + json(state[2 * at + 1]));
            try {
                var file = Files.writeString(Path.of("state.new"), pairs.collect(Collectors.joining(",", "{", "}")));
                Files.move(file, Path.of("state.json"), StandardCopyOption.ATOMIC_MOVE);
            } catch (java.io.IOException error) {
                throw new java.io.UncheckedIOException(error);
            }
        }).start();
    }
}
