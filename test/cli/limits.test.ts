import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { project, RULE } from './run';

const HEADER = '#cloud-config\n';
const MEBIBYTE = 1024 * 1024;
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const FAULT = '  - dnf install jq\n';

function findingsIn(content: string, name = 'node.yaml') {
  return project({ [name]: content }).json(['lint', '.']).findings;
}

describe('past a limit', () => {
  const secretOf = (text) =>
    `apiVersion: v1\nkind: Secret\ndata:\n  userdata: ${gzipSync(text).toString('base64')}\n`;
  const anchors = repeat(9, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(', ')}]\n`);
  const cases = {
    'a file': ['8 MiB', () => `${HEADER}runcmd:\n${FAULT}# ${'x'.repeat(8 * MEBIBYTE)}\n`],
    'what gzip unpacks to': ['8 MiB', () => secretOf(`${HEADER}# ${'x'.repeat(9 * MEBIBYTE)}\n`)],
    'nested brackets': ['200', () => `${HEADER}packages: ${'['.repeat(5000)}${']'.repeat(5000)}\n`],
    'nested blocks': ['200', () => HEADER + repeat(300, (n) => `${' '.repeat(n)}a:\n`)],
    aliases: ['10,000', () => `${HEADER}name: &a jq\npackages:\n${'  - *a\n'.repeat(10_001)}`],
    'nodes behind aliases': ['1,000,000', () => `${HEADER}a0: &a0 x\n${anchors}`],
    'a script': ['1 MiB', () => `${HEADER}runcmd:\n${FAULT}  - echo ${'x'.repeat(MEBIBYTE)}\n`],
  };
  for (const [name, [limit, make]] of Object.entries(cases)) {
    it(`${name}: one finding names the limit`, () => {
      const findings = findingsIn(make());
      assert.deepEqual(
        findings.map(({ rule }) => rule),
        ['file/limit-exceeded'],
      );
      assert.ok(findings[0].message.includes(limit), findings[0].message);
    });
  }

  it('a file that is not ours gets no finding', () => {
    assert.deepEqual(findingsIn(`rows: ${'x'.repeat(9 * MEBIBYTE)}\n`), []);
  });
});

describe('below the limits, the one fault is still found among', () => {
  const written = (content) => `${HEADER}write_files:\n${content}runcmd:\n`;
  const script = (body) => `  - path: /opt/a.sh\n    permissions: "0755"\n    content: |\n${body}`;
  const cases = {
    '5,000 merge keys': () =>
      written(
        `  - &base {path: /etc/a, owner: root}\n${repeat(5000, (n) => `  - <<: *base\n    path: /etc/${n}\n`)}`,
      ),
    '20,000 commands': () => `${HEADER}runcmd:\n${repeat(20_000, (n) => `  - echo ${n} >> /etc/list\n`)}`,
    'a 5 MB scalar': () => written(script(`      ${'x'.repeat(58)}\n`.repeat(80_000))),
    '500 template branches': () =>
      `${HEADER}runcmd:\n${repeat(500, (n) => `{% if a${n} %}\n  - echo yes\n{% else %}\n  - echo no\n{% endif %}\n`)}`,
    'scripts and functions that run themselves': () =>
      `${written(script('      #!/bin/sh\n      f() { f; f; /opt/a.sh; }\n      f; /opt/a.sh\n'))}  - /opt/a.sh\n`,
    'a file that doubles itself': () =>
      `${HEADER}runcmd:\n  - echo a > /a\n${'  - cat /a >> /a\n'.repeat(60)}`,
  };
  for (const [name, make] of Object.entries(cases)) {
    it(name, () =>
      assert.deepEqual(
        findingsIn(make() + FAULT).map(({ rule }) => rule),
        [RULE],
      ),
    );
  }
});
