import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { run } from '../lib/run.mjs';

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs the contenders in turns, so that a change in load meets them all. Gives each one's medians. */
export async function inTurns(rounds, contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) samples[name].push(await measure());
  }
  const medians = (list) =>
    Object.fromEntries(Object.keys(list[0]).map((key) => [key, median(list.map((sample) => sample[key]))]));
  return Object.fromEntries(Object.entries(samples).map(([name, list]) => [name, medians(list)]));
}

/** The wall time in milliseconds and the peak resident memory in megabytes of one command. */
export function timeCommand(command, env = process.env) {
  const start = performance.now();
  const { stderr } = run('/usr/bin/time', ['--format=%M', ...command], {
    env,
    stdio: 'pipe',
    maxBuffer: 2 ** 30,
    allowedStatuses: [0, 1],
  });
  const ms = performance.now() - start;
  if (stderr.includes('Traceback')) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return { ms, mb: Number(stderr.trim().split('\n').at(-1)) / 1024 };
}

/** A language server with one open document. */
export class Server {
  #child;
  #connection;
  #uri;
  #version = 1;
  #onDiagnostics = () => {};

  constructor({ args, settings }) {
    this.#child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.#connection = createProtocolConnection(this.#child.stdout, this.#child.stdin);
    this.#connection.onRequest((method, params) =>
      method === 'workspace/configuration'
        ? params.items.map(({ section }) => settings[section] ?? {})
        : null,
    );
    this.#connection.onNotification('textDocument/publishDiagnostics', (params) =>
      this.#onDiagnostics(params),
    );
    this.#connection.listen();
  }

  /** Resolves at the first diagnostic that names `word`. */
  async open(folder, path, text, word) {
    const rootUri = pathToFileURL(folder).href;
    const capabilities = { workspace: { configuration: true, workspaceFolders: true } };
    const workspaceFolders = [{ uri: rootUri, name: 'bench' }];
    await this.#connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri,
      workspaceFolders,
      capabilities,
    });
    void this.#connection.sendNotification('initialized', {});
    this.#uri = pathToFileURL(path).href;
    const textDocument = { uri: this.#uri, languageId: 'yaml', version: 1, text };
    await this.#send('textDocument/didOpen', { textDocument }, word);
  }

  /** Replaces the second line, as typing does, and waits for the diagnostic that names the new key. */
  async renameProbe(word) {
    const range = { start: { line: 1, character: 0 }, end: { line: 2, character: 0 } };
    const textDocument = { uri: this.#uri, version: ++this.#version };
    const start = performance.now();
    await this.#send(
      'textDocument/didChange',
      { textDocument, contentChanges: [{ range, text: `${word}: true\n` }] },
      word,
    );
    return { ms: performance.now() - start };
  }

  get residentMegabytes() {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${this.#child.pid}/status`, 'utf8'))[1]) / 1024;
  }

  async stop() {
    this.#connection.dispose();
    this.#child.kill();
    await once(this.#child, 'exit');
  }

  #send(method, params, word) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new Error(`No diagnostic named ${word} within a minute.`)),
        60_000,
      );
      this.#onDiagnostics = ({ uri, diagnostics }) => {
        if (uri !== this.#uri || !diagnostics.some(({ message }) => message.includes(word))) return;
        clearTimeout(timer);
        resolve();
      };
      void this.#connection.sendNotification(method, params);
    });
  }
}
