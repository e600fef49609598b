import { randomUUID } from 'node:crypto';
import {
  commands,
  languages,
  ProgressLocation,
  Range,
  window,
  workspace,
  type CancellationToken,
  type CodeAction,
  type Progress,
} from 'vscode';
import { FIX_ALL_KIND, SOURCE, type WorkspaceReport } from '../../server/src/lsp/protocol';
import type { PagePanel } from './page-panel';
import type { Server } from './server';

export async function fixAll(): Promise<void> {
  const document = window.activeTextEditor?.document;
  if (!document) return;
  const { uri, version } = document;
  const [action] = await commands.executeCommand<CodeAction[]>(
    'vscode.executeCodeActionProvider',
    uri,
    new Range(0, 0, 0, 0),
    FIX_ALL_KIND,
  );
  if (document.version !== version) throw new Error('The file changed meanwhile, so nothing was fixed.');
  if (action?.edit) await workspace.applyEdit(action.edit);
  else {
    void window.showInformationMessage(
      'Nothing in this file has a safe fix. Quick Fix on a finding offers the others.',
    );
  }
}

/** Shows the rule that a link names, else the one whose finding is under the cursor, else the one the user picks. */
export async function showRule(server: Server, panel: PagePanel, linked: unknown): Promise<void> {
  const id = typeof linked === 'string' ? linked : (ruleAtCursor() ?? (await pickRule(server)));
  if (id) panel.show(await server.request('bringup/ruleDocumentation', { id }));
}

function ruleAtCursor(): string | undefined {
  const editor = window.activeTextEditor;
  if (!editor) return undefined;
  const finding = languages
    .getDiagnostics(editor.document.uri)
    .find(({ source, range }) => source === SOURCE && range.contains(editor.selection.active));
  return typeof finding?.code === 'string' ? finding.code : undefined;
}

async function pickRule(server: Server): Promise<string | undefined> {
  const rules = await server.request('bringup/rules', {});
  const items = rules.map(({ id, summary }) => ({ label: id, detail: summary }));
  const picked = await window.showQuickPick(items, { placeHolder: 'Which rule?', matchOnDetail: true });
  return picked?.label;
}

export async function lintWorkspace(server: Server): Promise<void> {
  const report = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Bringup', cancellable: true },
    (progress, token) => requestWithProgress(server, progress, token),
  );
  if (!report) return;
  if (report.findings > 0) await commands.executeCommand('workbench.panel.markers.view.focus');
  void window.showInformationMessage(
    `Bringup checked ${count(report.files, 'file')} and found ${count(report.findings, 'problem')}.`,
  );
}

/** Resolves to nothing if the user cancels. */
async function requestWithProgress(
  server: Server,
  progress: Progress<{ message?: string; increment: number }>,
  token: CancellationToken,
): Promise<WorkspaceReport | undefined> {
  const workDoneToken = randomUUID();
  let shown = 0;
  const listener = server.onProgress(workDoneToken, ({ message, percentage = shown }) => {
    progress.report({ message, increment: percentage - shown });
    shown = percentage;
  });
  try {
    return await server.request('bringup/lintWorkspace', { workDoneToken }, token);
  } catch (error) {
    if (token.isCancellationRequested) return undefined;
    throw error;
  } finally {
    listener.dispose();
  }
}

function count(number: number, noun: string): string {
  return `${number === 0 ? 'no' : number} ${noun}${number === 1 ? '' : 's'}`;
}
