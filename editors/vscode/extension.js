// Starts `patter lsp`, which does all the rest.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** Starts the server with the present settings, in place of any that is running. */
async function restart() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("patter");
  const command = settings.get("path", "") || "patter";
  try {
    await promisify(execFile)(command, ["lsp", "--help"]);
  } catch {
    void offerSettings(`"${command} lsp" could not be started. Install Patter, or say where it is.`);
    return;
  }
  client = new LanguageClient(
    "patter",
    "Patter",
    { command, args: ["lsp"] },
    {
      // The other side of a comparison, or an old version, is not worth a check.
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "patter" })),
      initializationOptions: { checkSeconds: settings.get("checkSeconds") },
    },
  );
  await client.start();
}

/** @param {string} trouble */
async function offerSettings(trouble) {
  if (await vscode.window.showErrorMessage(trouble, "Open Settings")) {
    // The path is one on the machine that holds the files.
    const page = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    await vscode.commands.executeCommand(`workbench.action.${page}`, { query: "patter.path" });
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  // One restart at a time, so that no server is left behind.
  let latest = restart();
  const again = () => (latest = latest.then(restart, restart));
  context.subscriptions.push(
    vscode.commands.registerCommand("patter.restart", again),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("patter") && again()),
  );
  await latest;
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

module.exports = { activate, deactivate };
