import type { ValueFormat } from '../../facts/node-programs';
import { programCallsOf } from '../../model/boot/query/node-programs';
import { nearMisses } from '../../model/keys/near-miss';
import { changeTo } from '../../recipes/change-to';
import { parseAddress, parseCidr } from '../../syntax/cidr';
import { isStandIn } from '../../syntax/template/stand-ins';
import { hasHole } from '../../text/holes';
import { goDurationSeconds } from '../../util/go-duration';
import type { Rule } from '../rule';

interface Fault {
  /** Completes "must be …". */
  readonly expected: string;
  readonly right?: string | undefined;
}

const SCHEME = /^https?:\/\//;
/** It names what belongs there, or has a mark that no address or token has. */
const NAMES_A_VALUE = /^[A-Z][A-Z\d_]+(?::\d+)?$|(?:^|[-_])(?:ip|address|cidr|token)(?:$|[-_])|[{%@$]/;

const example = (endpoint: string): string =>
  `#cloud-config\n# bringup: image=prebuilt\nruncmd:\n  - kubeadm init --control-plane-endpoint ${endpoint}\n`;

export const invalidOptionValue: Rule = {
  id: 'shell/invalid-option-value',
  severity: 'error',
  docs: {
    summary: 'A program that brings up the node is given a value that it refuses.',
    why:
      'kubeadm takes endpoints without a scheme, and k3s and rke2 take them only with `https://`. The rule also ' +
      "checks address ranges, kubeadm's tokens, hashes, node names, durations and advertised address, and rke2's type of installation. " +
      'It is silent on templates and on obvious placeholders.',
    sources: [
      'https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-join/',
      'https://docs.k3s.io/quick-start',
    ],
    bad: example('https://api.example.com:6443'),
    good: example('api.example.com:6443'),
  },
  check: {
    *anyPlan(plan) {
      for (const { program, flags, others } of programCallsOf(plan)) {
        for (const setting of [...flags, ...others]) {
          const { name, value } = setting;
          const format = Object.hasOwn(program.formats, name) ? program.formats[name] : undefined;
          if (!format || !value?.value || NAMES_A_VALUE.test(value.value) || isStandIn(value.value)) continue;
          const fault = faultOf(value.value, format);
          if (!fault) continue;
          const { expected, right } = fault;
          yield {
            at: value,
            message: `${flags.includes(setting) ? `--${name}` : name.replace('endpoint', 'The endpoint')} must be ${expected}, so ${program.name} fails.`,
            help: right === undefined ? `Give ${expected}.` : `Write ${right}.`,
            fixes: () => (right === undefined ? [] : [changeTo(value, right)]),
          };
        }
      }
    },
  },
};

function faultOf(value: string, format: ValueFormat): Fault | undefined {
  const unless = (isRight: boolean, expected: string, right?: string): Fault | undefined =>
    isRight ? undefined : { expected, right: hasHole(value) ? undefined : right };
  const bare = value.replace(SCHEME, '').replace(/\/$/, '');
  // A scheme shows even where the rest is unknown.
  if (format === 'host') return unless(!SCHEME.test(value), 'a host with no scheme', bare);
  if (format === 'host-and-port') {
    const isRight = !SCHEME.test(value) && (hasHole(value) || value.includes(':'));
    return unless(isRight, 'a host and a port with no scheme', bare.includes(':') ? bare : `${bare}:6443`);
  }
  if (hasHole(value) && !(format === 'https-url' && SCHEME.test(value))) return undefined;
  switch (format) {
    case 'https-url':
      return unless(value.startsWith('https://'), 'a URL that starts with https://', `https://${bare}`);
    case 'address':
      return (
        unless(parseAddress(value) !== undefined, 'an IP address') ??
        unless(!/^127\.|^::1$/.test(value), 'an address that other nodes can reach')
      );
    case 'node-name':
      return unless(!value.includes('_'), 'a DNS name, with no "_"');
    case 'hash':
      return unless(!/^[\da-f]{64}$/i.test(value), 'a hash that starts with sha256:', `sha256:${value}`);
    case 'ranges':
      return unless(
        value.split(',').every((range) => parseCidr(range.trim().replace(/["']/g, ''))),
        'an address range with a prefix length',
      );
    case 'token':
      return unless(
        /^[a-z0-9]{6}\.[a-z0-9]{16}$/.test(value),
        '6 lower-case letters or digits, a dot and 16 more',
      );
    case 'duration':
      return unless(goDurationSeconds(value) !== undefined, 'a duration in h, m or s');
    default:
      return unless(format.includes(value), format.join(' or '), nearMisses(value, format)[0]);
  }
}
