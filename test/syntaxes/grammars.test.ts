import assert from 'node:assert/strict';
import { itHighlightsCommands } from './command-cases';
import { tokenizer, withScope } from './tokenize';

const SMALL_YAML = {
  scopeName: 'source.yaml',
  patterns: [
    { match: '#.*', name: 'comment.line.yaml' },
    { begin: '^( *)[\\w-]+: \\|$', while: '^\\1 ', name: 'string.unquoted.block.yaml' },
    { match: '[\\w-]+(?=:)', name: 'entity.name.tag.yaml' },
    { begin: '"', end: '"', name: 'string.quoted.double.yaml' },
  ],
};

describe('shell highlighting', () => {
  itHighlightsCommands(() => [SMALL_YAML]);
});

describe('log highlighting', () => {
  it('marks stages, phases, errors and warnings, and no ordinary line', async () => {
    const tokenize = await tokenizer('text.log', [{ scopeName: 'text.log', patterns: [] }]);
    const tokens = tokenize(
      [
        "Cloud-init v. 24.4 running 'modules:final' at Mon, 02 Mar 2026",
        '[preflight] Running pre-flight checks',
        '\t[WARNING Swap]: swap is enabled',
        '\t[ERROR Port-6443]: Port 6443 is in use',
        'E0302 10:11:12.000001 812 run.go:72] "command failed"',
        '/var/lib/cloud/instance/scripts/runcmd: 4: kubeadm: not found',
        'Part E0302 [was] not found in stock',
      ].join('\n'),
    );
    assert.deepEqual(withScope(tokens, 'log.stage'), ["Cloud-init v. 24.4 running 'modules:final'"]);
    assert.deepEqual(withScope(tokens, 'log.phase'), ['[preflight]']);
    assert.deepEqual(withScope(tokens, 'log.warning'), ['[WARNING Swap]']);
    assert.deepEqual(withScope(tokens, 'log.error'), ['[ERROR Port-6443]', 'E0302', 'kubeadm: not found']);
  });
});
