import { commands, Uri, ViewColumn, workspace, type Disposable } from 'vscode';

const SCHEME = 'bringup-log';

/** Shows logs from the clipboard or the terminal as read-only documents, so that evidence has lines to link to. */
export class PastedLogs implements Disposable {
  private latest: { uri: Uri; text: string } | undefined;
  private count = 0;
  private readonly registration = workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => (uri.path === this.latest?.uri.path ? this.latest.text : undefined),
  });

  async open(name: string, text: string): Promise<Uri> {
    const uri = Uri.from({ scheme: SCHEME, path: `/${name}-${++this.count}.log` });
    this.latest = { uri, text };
    // Unlike showTextDocument, this also opens a log too large to be shared with extensions.
    await commands.executeCommand('vscode.open', uri, ViewColumn.One);
    return uri;
  }

  dispose(): void {
    this.registration.dispose();
  }
}
