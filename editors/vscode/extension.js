const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("rulesrun").get("command");
  client = new LanguageClient(
    "rulesrun",
    "rulesrun",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" })),
    },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    vscode.window.showErrorMessage(
      `"${command} lsp" did not start. Install rulesrun[editor], or give its path in the setting rulesrun.command.`,
    );
  }
};

exports.deactivate = () => client?.stop();
