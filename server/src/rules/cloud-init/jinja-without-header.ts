import { insertBefore } from '../../fix/change';
import type { Rule } from '../rule';

export const jinjaWithoutHeader: Rule = {
  id: 'cloud-init/jinja-without-header',
  severity: 'error',
  docs: {
    summary: 'Instance data is used without the Jinja marker.',
    why: 'cloud-init renders Jinja only when `## template: jinja` is the first line. The rule is silent on other braces and on `cloud-init query`.',
    sources: ['https://github.com/harvester/harvester/issues/2342'],
    bad: '#cloud-config\nruncmd:\n  - echo "{{ v1.region }}"\n',
    good: '## template: jinja\n#cloud-config\nruncmd:\n  - echo "{{ v1.region }}"\n',
  },
  check: {
    *cloudConfig({ part: { jinja, source }, userData: { host } }) {
      if (
        jinja ||
        host.kind === 'value' ||
        /^[ \t]+## ?template: ?jinja|cloud-init\W+query/im.test(source.value)
      )
        return;
      const at = source.find(/\{\{\s*(?:v1|ds)\.[^}\n]*\}\}(?<!^\s*#.*)/m);
      if (!at) return;
      const mayClash = /\{[#%]|\{\{(?!\s*(?:v1|ds)\.[\w.]+\s*\}\})/.test(source.value);
      yield {
        at,
        message: `Without the Jinja marker on the first line, ${at.value} is not filled in.`,
        help: 'Make "## template: jinja" the first line.',
        fixes: () =>
          mayClash
            ? []
            : [
                {
                  title: 'Add the Jinja marker',
                  safe: true,
                  changes: [insertBefore(source, '## template: jinja\n')],
                },
              ],
      };
    },
  },
};
