import assert from 'node:assert/strict';
import { tokenizer, withScope, type Tokenize } from './tokenize';

/** The tests of shell highlighting. They run on a small stand-in for the YAML grammar, and on VS Code's own. */
export function itHighlightsCommands(yamlGrammars: () => object[]) {
  let tokenize: Tokenize;
  let tokenizeWithoutUs: Tokenize;
  before(async () => {
    tokenize = await tokenizer('source.yaml', yamlGrammars());
    tokenizeWithoutUs = await tokenizer('source.yaml', yamlGrammars(), { inject: false });
  });
  const scoped = (scope: string, ...lines: string[]) => withScope(tokenize(lines.join('\n')), scope);
  const commands = (...lines: string[]) => scoped('entity.name.command', ...lines);

  for (const key of ['runcmd', 'bootcmd', 'bootCommands', 'preKubeadmCommands', 'postKubeadmCommands']) {
    it(`highlights ${key}, indented or not`, () => {
      assert.deepEqual(commands(`${key}:`, '  - swapoff -a', 'packages:', '  - curl'), ['swapoff']);
      assert.deepEqual(commands('spec:', `  ${key}:`, '  - swapoff -a', '  users:', '  - curl'), ['swapoff']);
    });
  }

  it('tells commands, options, variables, strings and comments apart', () => {
    const lines = ['runcmd:', `  - curl -fsSL "$URL/key" | sudo tee /k && echo 'a # b' # why`];
    assert.deepEqual(commands(...lines), ['curl', 'sudo', 'tee', 'echo']);
    assert.deepEqual(scoped('option', ...lines), ['-fsSL']);
    assert.deepEqual(scoped('variable', ...lines), ['$URL']);
    assert.deepEqual(scoped('string.quoted.single', ...lines), [`'a # b'`]);
    assert.deepEqual(scoped('comment', ...lines), ['# why']);
  });

  it('reads quoted items and argument lists', () => {
    const lines = ['runcmd:', '  - "modprobe overlay"', "  - 'sysctl --system'", '  - [mkdir, -p, /data]'];
    assert.deepEqual(commands(...lines), ['modprobe', 'sysctl', 'mkdir']);
  });

  it('reads scripts, with their keywords, continued lines and here-documents', () => {
    const lines = [
      'runcmd:',
      '  - |',
      '    if test -b /dev/vdb; then',
      '      apt-get install \\',
      '        kubelet \\',
      '        kubeadm',
      '    fi',
      '',
      '    cat <<EOF | tee /etc/modules',
      '    overlay',
      '    EOF',
      '    sync',
    ];
    assert.deepEqual(commands(...lines), ['test', 'apt-get', 'cat', 'tee', 'sync']);
    assert.deepEqual(scoped('keyword.control.shell', ...lines), ['if', 'then', 'fi']);
  });

  it('goes on past comments and template lines', () => {
    const lines = [
      'hostname: a',
      'runcmd:',
      '# first',
      '%{ if gpu }',
      '  - nvidia-smi',
      '%{ endif }',
      '  - sync',
    ];
    assert.deepEqual(commands(...lines), ['nvidia-smi', 'sync']);
  });

  for (const halfTyped of ['echo "open', "echo 'open", 'echo $(open', 'cat <<EOF', 'echo \\']) {
    it(`leaves what follows \`${halfTyped}\` to YAML`, () => {
      const before = ['spec:', '  format: x', '  preKubeadmCommands:', '    - |'];
      const after = ['  users:', '    - name: "ops"', '---', 'kind: Cluster'];
      const tail = (run: Tokenize, command: string) =>
        run([...before, `      ${command}`, ...after].join('\n')).filter(({ line }) => line > 5);
      assert.deepEqual(tail(tokenize, halfTyped), tail(tokenizeWithoutUs, 'echo'));
    });
  }

  it('changes nothing in other YAML', () => {
    const text = [
      '# runcmd:',
      'my-runcmd:',
      '  - ls -l',
      'runcmd: [ls]',
      'notes: |',
      '  runcmd:',
      '    - ls -l',
      'command:',
      '  - ls -l',
    ].join('\n');
    assert.deepEqual(tokenize(text), tokenizeWithoutUs(text));
  });
}
