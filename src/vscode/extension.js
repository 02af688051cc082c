// Starts `planlint lsp` for saved plans, and offers `planlint run` as a task whose findings become problems.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const setting = (name, folder) => vscode.workspace.getConfiguration("planlint", folder).get(name);

let client, problems, reports;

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

const reportOf = (name) => path.join(reports, `${encodeURIComponent(name)}.json`);

// The report goes through a file: a problem matcher would see only a finding's first line, and not its fix.
function taskFor(definition, folder, name) {
  const options = [
    ...(definition.with ?? setting("runOptions", folder.uri)),
    "--format=json",
    `--output=${reportOf(name)}`,
  ];
  const execution = new vscode.ProcessExecution(setting("path"), ["run", ...options, "--", ...definition.run]);
  return new vscode.Task(definition, folder, name, "planlint", execution, []);
}

function locate(folder, { file, line, column }) {
  const position = new vscode.Position(Math.max(line, 1) - 1, (column ?? 1) - 1);
  return new vscode.Location(vscode.Uri.file(path.resolve(folder, file)), position);
}

function diagnosticOf(folder, finding) {
  const { source, fix, cost, applicability } = finding;
  const lines = [
    finding.message,
    source?.kind === "fallback" && "this line is the action; the call to change is not known for certain",
    cost && `cost: ${cost}`,
    fix && `fix: ${fix}${applicability === "safe" ? "" : ` [${applicability}]`}`,
  ];
  const place = locate(folder, source ?? { file: ".", line: 1 });
  const severity =
    vscode.DiagnosticSeverity[{ error: "Error", warning: "Warning", info: "Information" }[finding.severity]];
  const diagnostic = new vscode.Diagnostic(place.range, lines.filter(Boolean).join("\n"), severity);
  const relatedInformation = source?.stack.map(
    (caller) => new vscode.DiagnosticRelatedInformation(locate(folder, caller), `called from ${caller.function}`),
  );
  return [place.uri, [Object.assign(diagnostic, { source: "planlint", code: finding.rule, relatedInformation })]];
}

function showReport({ execution: { task } }) {
  if (task.definition.type !== "planlint") return;
  problems.clear();
  try {
    const { findings, errors } = JSON.parse(fs.readFileSync(reportOf(task.name), "utf8"));
    const causes = findings.filter((finding) => !finding.folded_into);
    problems.set(causes.map((finding) => diagnosticOf(task.scope.uri.fsPath, finding)));
    for (const error of errors) vscode.window.showErrorMessage(`planlint: ${error.message}`);
  } catch (error) {
    vscode.window.showErrorMessage(`planlint gave no report: ${error.message}`);
  }
  fs.rmSync(reportOf(task.name), { force: true });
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
  problems = vscode.languages.createDiagnosticCollection("planlint run");
  reports = (context.storageUri ?? context.globalStorageUri).fsPath;
  fs.mkdirSync(reports, { recursive: true });
  context.subscriptions.push(
    problems,
    vscode.tasks.onDidEndTaskProcess(showReport),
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
