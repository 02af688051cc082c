// Starts `planlint lsp` for saved plans, and offers `planlint run` as a task whose findings become problems.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const setting = (name, folder) => vscode.workspace.getConfiguration("planlint", folder).get(name);

let client;

async function restartServer() {
  deactivate();
  const server = { command: setting("path"), args: ["lsp"] };
  client = new LanguageClient("planlint", server, { documentSelector: [{ language: "sparkplan" }] });
  // The client itself tells the user when the binary cannot be started.
  await client.start().catch(() => {});
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

function taskFor(definition, folder, name) {
  const options = definition.with ?? setting("runOptions", folder.uri);
  const execution = new vscode.ProcessExecution(setting("path"), ["run", ...options, "--", ...definition.run]);
  const task = new vscode.Task(definition, folder, name, "planlint", execution, "$planlint");
  task.presentationOptions = { clear: true };
  return task;
}

function pythonTask(folder, name, ...args) {
  return taskFor({ type: "planlint", run: [setting("python", folder.uri), ...args] }, folder, name);
}

async function runFile() {
  const document = vscode.window.activeTextEditor?.document;
  const folder = document && vscode.workspace.getWorkspaceFolder(document.uri);
  if (!folder) return vscode.window.showErrorMessage("planlint: open a Python file of the workspace first.");
  await vscode.tasks.executeTask(pythonTask(folder, vscode.workspace.asRelativePath(document.uri), document.fileName));
}

const tasks = {
  provideTasks: () =>
    (vscode.workspace.workspaceFolders ?? []).map((each) => pythonTask(each, "tests", "-m", "pytest")),
  resolveTask: (task) => taskFor(task.definition, task.scope, task.name),
};

function activate(context) {
  const isPlan = (document) => document.languageId === "sparkplan";
  context.subscriptions.push(
    vscode.tasks.registerTaskProvider("planlint", tasks),
    vscode.commands.registerCommand("planlint.runFile", runFile),
    vscode.workspace.onDidOpenTextDocument((document) => !client && isPlan(document) && restartServer()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => client && change.affectsConfiguration("planlint.path") && restartServer(),
    ),
  );
  if (vscode.workspace.textDocuments.some(isPlan)) restartServer();
}

module.exports = { activate, deactivate };
