// Loading this module starts the language server.
import { createConnection } from 'vscode-languageserver/node';
import { tuneRuntime } from './runtime';
import { serve } from './serve';

tuneRuntime();

const overIpc = process.argv.includes('--node-ipc');
serve(overIpc ? createConnection() : createConnection(process.stdin, process.stdout));
