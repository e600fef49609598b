import { EventEmitter, Uri, type CancellationToken, type Disposable, type ExtensionContext } from 'vscode';
import {
  LanguageClient,
  TransportKind,
  WorkDoneProgress,
  type WorkDoneProgressReport,
} from 'vscode-languageclient/node';
import { DID_LINT, type Options, type Requests } from '../../server/src/lsp/protocol';
import { linkRulesInDiagnostics, linkRulesInHover } from './rule-links';
import { SyntaxErrorFilter } from './syntax-error-filter';

/** User-data comes under any name and language id, so the server decides by content. */
export const DOCUMENTS = [{ scheme: 'file' }, { scheme: 'untitled' }];
/** Open only while the extension itself is debugged. `.vscode/launch.json` attaches to it. */
const DEBUG_PORT = 6009;

/** The language server's process, and typed requests to it. */
export class Server {
  private readonly client: LanguageClient;
  private readonly syntaxErrors = new SyntaxErrorFilter();
  private readonly didLint = new EventEmitter<void>();
  private isRestarting = false;
  readonly onDidLint = this.didLint.event;

  /** `lintsWorkspace` is asked at every start. */
  constructor(context: ExtensionContext, lintsWorkspace: () => boolean) {
    const module = context.asAbsolutePath('dist/server.bundle.js');
    // From its second start on, Node then spares itself the compiling.
    const env = { NODE_COMPILE_CACHE: Uri.joinPath(context.globalStorageUri, 'compile-cache').fsPath };
    const run = { module, transport: TransportKind.ipc, options: { env } };
    this.client = new LanguageClient(
      'bringup',
      'Bringup',
      { run, debug: { ...run, options: { env, execArgv: [`--inspect=${DEBUG_PORT}`] } } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: (): Options => ({ ruleLinks: true, lintWorkspace: lintsWorkspace() }),
        markdown: { isTrusted: { enabledCommands: ['bringup.showRule'] } },
        middleware: {
          // An edit cannot reach a server that is stopping. The next one is given the whole text.
          didChange: (change, send) =>
            send(change).catch((error: unknown) => {
              if (!this.isRestarting) throw error;
            }),
          handleDiagnostics: (uri, diagnostics, publish) =>
            this.syntaxErrors.handle(uri, linkRulesInDiagnostics(diagnostics), publish),
          provideHover: async (document, position, token, next) =>
            linkRulesInHover(await next(document, position, token)),
        },
      },
    );
    this.client.onNotification(DID_LINT, () => this.didLint.fire());
  }

  start(): Promise<void> {
    return this.client.start();
  }

  async restart(): Promise<void> {
    this.isRestarting = true;
    try {
      if (this.client.needsStop()) await this.client.stop();
      await this.client.start();
    } finally {
      this.isRestarting = false;
    }
  }

  stop(): Promise<void> {
    this.syntaxErrors.dispose();
    return this.client.dispose();
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]['params'],
    token?: CancellationToken,
  ): Promise<Requests[Method]['result']> {
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  onProgress(token: string, listener: (report: WorkDoneProgressReport) => void): Disposable {
    return this.client.onProgress(WorkDoneProgress.type, token, (progress) => {
      if (progress.kind === 'report') listener(progress);
    });
  }
}
