import { window, type Disposable } from 'vscode';
import type { PagePanel } from './page-panel';
import type { Server } from './server';

/** The boot order of one document, kept up to date while its page is open. */
export class BootOrder implements Disposable {
  private uri: string | undefined;
  private readonly listener: Disposable;

  constructor(
    private readonly server: Server,
    private readonly panel: PagePanel,
  ) {
    this.listener = server.onDidLint(() => void this.refresh());
  }

  async show(): Promise<void> {
    const uri = window.activeTextEditor?.document.uri.toString();
    if (!uri) {
      void window.showInformationMessage(
        'Open a cloud-config, a KubeadmConfig or a Karpenter node class first.',
      );
      return;
    }
    this.uri = uri;
    this.panel.show(await this.server.request('bringup/bootOrder', { uri }));
  }

  dispose(): void {
    this.listener.dispose();
    this.panel.dispose();
  }

  private async refresh(): Promise<void> {
    const { uri } = this;
    if (!uri || !this.panel.isOpen) return;
    const page = await this.server.request('bringup/bootOrder', { uri });
    if (uri === this.uri) this.panel.update(page);
  }
}
