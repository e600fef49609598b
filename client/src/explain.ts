import { commands, env, ProgressLocation, TabInputText, Uri, window } from 'vscode';
import type { ExplainParams } from '../../server/src/lsp/protocol';
import type { PagePanel } from './page-panel';
import type { PastedLogs } from './pasted-logs';
import type { Server } from './server';

export interface Explainer {
  server: Server;
  logs: PastedLogs;
  panel: PagePanel;
}

/** `origin` is the document's URI from an editor's menu, the terminal from its menu, and nothing from the palette. */
export async function explainSelection(explainer: Explainer, origin: unknown): Promise<void> {
  const fromEditor = origin instanceof Uri || (origin === undefined && editorHasLog());
  const terminalText = fromEditor ? '' : await terminalSelection();
  if (terminalText.trim()) return explainPasted(explainer, 'terminal', terminalText);

  const fromTerminal = origin !== undefined && !(origin instanceof Uri);
  const log = fromTerminal ? undefined : logInEditor();
  if (log) return explain(explainer, log);
  void window.showInformationMessage('Open a log, or select its lines in an editor or the terminal.');
}

export async function explainClipboard(explainer: Explainer): Promise<void> {
  const text = await env.clipboard.readText();
  if (text.trim()) return explainPasted(explainer, 'clipboard', text);
  void window.showInformationMessage('The clipboard holds no text. Copy a log first.');
}

async function explainPasted(explainer: Explainer, name: string, text: string): Promise<void> {
  const uri = await explainer.logs.open(name, text);
  await explain(explainer, { uri: uri.toString(), text });
}

async function explain({ server, panel }: Explainer, log: ExplainParams): Promise<void> {
  const explanation = await window.withProgress(
    { location: ProgressLocation.Window, title: 'Bringup: reading the log' },
    () => server.request('bringup/explain', log),
  );
  panel.show(explanation);
}

function editorHasLog(): boolean {
  const editor = window.activeTextEditor;
  if (!editor) return logTooLargeToShare() !== undefined;
  return !editor.selection.isEmpty || editor.document.languageId === 'log';
}

function logInEditor(): ExplainParams | undefined {
  const editor = window.activeTextEditor;
  if (!editor) return logTooLargeToShare();
  const { document, selection } = editor;
  const uri = document.uri.toString();
  if (selection.isEmpty) return { uri, text: document.getText() };
  return { uri, text: document.getText(selection), firstLine: selection.start.line + 1 };
}

/** VS Code shows files over 50 MB but hides their text from extensions, so the server reads those itself. */
function logTooLargeToShare(): ExplainParams | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof TabInputText && input.uri.scheme === 'file'
    ? { uri: input.uri.toString() }
    : undefined;
}

/** Extensions can reach the terminal's selection only through the clipboard, which is put back afterwards. */
async function terminalSelection(): Promise<string> {
  if (!window.activeTerminal) return '';
  const saved = await env.clipboard.readText();
  try {
    await env.clipboard.writeText('');
    await commands.executeCommand('workbench.action.terminal.copySelection');
    return await env.clipboard.readText();
  } finally {
    await env.clipboard.writeText(saved);
  }
}
