import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as oniguruma from 'vscode-oniguruma';
import { INITIAL, Registry, type IRawGrammar } from 'vscode-textmate';
import manifest from '../../package.json';

export interface Token {
  line: number;
  text: string;
  scopes: string;
}

export type Tokenize = (text: string) => Token[];

const onigLib = oniguruma
  .loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')))
  .then(() => oniguruma);

export const readGrammar = (path: string): IRawGrammar => JSON.parse(readFileSync(path, 'utf8'));

/** Tokenizes with a host language's grammars and, unless `inject` is off, the manifest's injections. */
export async function tokenizer(scope: string, hosts: object[], { inject = true } = {}): Promise<Tokenize> {
  const ours = inject ? manifest.contributes.grammars : [];
  const grammars = [
    ...(hosts as IRawGrammar[]),
    ...ours.map(({ path }) => readGrammar(join(__dirname, '../..', path))),
  ];
  const registry = new Registry({
    onigLib,
    loadGrammar: async (name) => grammars.find(({ scopeName }) => scopeName === name),
    getInjections: (name) => ours.filter(({ injectTo }) => injectTo.includes(name)).map((g) => g.scopeName),
  });
  const grammar = (await registry.loadGrammar(scope))!;
  return (text) => {
    let state = INITIAL;
    return text.split('\n').flatMap((content, index) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(content, state);
      state = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }) => ({
        line: index + 1,
        text: content.slice(startIndex, endIndex),
        scopes: scopes.join(' '),
      }));
    });
  };
}

/** The texts of the tokens that have a scope. */
export function withScope(tokens: Token[], scope: string): string[] {
  return tokens.filter(({ scopes }) => scopes.includes(scope)).map(({ text }) => text);
}
