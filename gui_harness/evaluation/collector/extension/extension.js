// Takes a request as a line of JSON from the collector's socket, and answers with one.
const net = require("net");
const readline = require("readline");
const vscode = require("vscode");

const run = vscode.commands.executeCommand;
// Calls to the window are handled in order, so one that is answered shows that those before it have arrived.
const arrived = () => run("noop");

function themeOf(kind) {
  const { themes } = vscode.extensions.getExtension("vscode.theme-defaults").packageJSON.contributes;
  const fitting = themes.filter((theme) => theme.uiTheme === kind);
  return (fitting.find((theme) => theme.id.includes("Modern")) ?? fitting[0]).id;
}

function move({ line, character }) {
  vscode.window.activeTextEditor.selection = new vscode.Selection(line, character, line, character);
}

const requests = {
  async show({ path, theme, settings, sideBar, line }) {
    const wanted = Object.entries({ ...settings, "workbench.colorTheme": themeOf(theme) });
    for (const [name, value] of wanted) {
      const configuration = vscode.workspace.getConfiguration();
      if (configuration.get(name) !== value) await configuration.update(name, value, true);
    }
    await run(sideBar ? "workbench.view.explorer" : "workbench.action.closeSidebar");
    await run("notifications.clearAll");
    await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false });
    move({ line, character: 0 });
    await run("revealLine", { lineNumber: line, at: "top" });
    return themeOf(theme);
  },
  async lines() {
    await arrived();
    const ranges = vscode.window.activeTextEditor.visibleRanges;
    return [ranges[0].start.line, ranges.at(-1).end.line];
  },
  // The line's text, if the caret is there.
  async move(place) {
    move(place);
    await arrived();
    const { selection, document } = vscode.window.activeTextEditor;
    return selection.active.isEqual(new vscode.Position(place.line, place.character)) ? document.lineAt(place.line).text : null;
  },
};

exports.activate = async () => {
  const socket = net.connect(process.env.GUI_HARNESS_COLLECTOR);
  readline.createInterface(socket).on("line", async (line) => {
    const { request, ...given } = JSON.parse(line);
    const reply = await requests[request](given).then(
      (result) => ({ result }),
      (error) => ({ error: String(error) }),
    );
    socket.write(`${JSON.stringify(reply)}\n`);
  });
};
