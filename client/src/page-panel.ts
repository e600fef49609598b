import { env, Uri, ViewColumn, window, type Disposable, type WebviewPanel } from 'vscode';
import type { Explanation, Page } from '../../server/src/lsp/protocol';
import { LINK_COMMANDS, renderMarkdown } from './render';

/** A page beside the editor, reused for each page of its kind. It runs no script. */
export class PagePanel implements Disposable {
  private panel: WebviewPanel | undefined;
  private page: Page | Explanation | undefined;
  private readonly media: Uri;

  constructor(
    private readonly kind: 'explanation' | 'rule' | 'bootOrder',
    extension: Uri,
  ) {
    this.media = Uri.joinPath(extension, 'client', 'media');
  }

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  show(page: Page | Explanation): void {
    this.panel ??= this.create();
    this.update(page);
    this.panel.reveal(this.panel.viewColumn, true);
  }

  /** Replaces the content without bringing the page forward. */
  update(page: Page | Explanation): void {
    if (!this.panel) return;
    this.page = page;
    this.panel.title = page.title;
    const { webview } = this.panel;
    const stylesheet = webview.asWebviewUri(Uri.joinPath(this.media, 'page.css'));
    const toolbar = '<nav><a href="command:bringup.copyExplanation">Copy as Markdown</a></nav>';
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}">
          <link rel="stylesheet" href="${stylesheet.toString()}">
        </head>
        <body>${'portableMarkdown' in page ? toolbar : ''}<main class="${this.kind}">${renderMarkdown(page.markdown)}</main></body>
      </html>`;
  }

  async copy(): Promise<void> {
    if (!this.page || !('portableMarkdown' in this.page)) throw new Error('Explain a log first.');
    await env.clipboard.writeText(this.page.portableMarkdown);
    window.setStatusBarMessage('Copied the explanation as Markdown', 4000);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): WebviewPanel {
    const panel = window.createWebviewPanel(
      `bringup.${this.kind}`,
      'Bringup',
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableCommandUris: LINK_COMMANDS, enableFindWidget: true, localResourceRoots: [this.media] },
    );
    panel.iconPath = Uri.joinPath(this.media, 'icon.png');
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
