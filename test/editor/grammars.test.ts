import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { itHighlightsCommands } from '../syntaxes/command-cases';
import { readGrammar } from '../syntaxes/tokenize';
import { codeServerHome } from './code-server';

describe("shell highlighting on VS Code's own YAML grammar", () => {
  itHighlightsCommands(() => {
    const folder = join(codeServerHome(), 'share/code-server/lib/vscode/extensions/yaml/syntaxes');
    return readdirSync(folder).map((name) => readGrammar(join(folder, name)));
  });
});
