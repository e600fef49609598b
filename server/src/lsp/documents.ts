import type { Connection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isConfigName } from '../engine/config/keys';
import { tuneForText } from '../host/v8-tuning';
import { changeBetween, isKeystroke, type TextChange } from '../ide/keystrokes';
import { isForeignFile } from '../model/reading/recognition';
import { pathOf } from './uris';

/** What one key did to a document's text. */
export interface Keystroke {
  readonly before: string;
  readonly changes: readonly TextChange[];
}

export interface DocumentListener {
  /** The document was opened, edited or closed. */
  edited(path: string, keystroke?: Keystroke): void;
  saved(): void;
}

/** The editor's open documents by path, kept current. Unlike `TextDocuments`, it tells where each was edited. */
export function syncDocuments(connection: Connection, listener: DocumentListener): Map<string, TextDocument> {
  const documents = new Map<string, TextDocument>();
  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
    const path = pathOf(uri);
    // The editor sends every document, source code and logs too.
    if (isForeignFile(path) && !isConfigName(path)) return;
    tuneForText(text.length);
    documents.set(path, TextDocument.create(uri, languageId, version, text));
    listener.edited(path);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const path = pathOf(uri);
    const document = documents.get(path);
    if (!document || contentChanges.length === 0) return;
    const before = document.getText();
    const changes: TextChange[] = [];
    for (const event of contentChanges) {
      const { text } = event;
      const change =
        'range' in event
          ? { start: document.offsetAt(event.range.start), end: document.offsetAt(event.range.end), text }
          : changeBetween(document.getText(), text);
      if (isKeystroke(document.getText(), change)) changes.push(change);
      TextDocument.update(document, [event], version);
    }
    listener.edited(path, changes.length === contentChanges.length ? { before, changes } : undefined);
  });
  connection.onDidCloseTextDocument(({ textDocument }) => {
    const path = pathOf(textDocument.uri);
    if (documents.delete(path)) listener.edited(path);
  });
  connection.onDidSaveTextDocument(() => listener.saved());
  return documents;
}
