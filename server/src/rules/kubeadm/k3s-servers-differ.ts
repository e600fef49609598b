import { posix } from 'node:path';
import { CRITICAL_SETTINGS } from '../../facts/k3s';
import { listWithAnd } from '../../facts/keys/lists';
import type { BootPlan } from '../../model/boot/plan';
import type { ProgramCall } from '../../model/boot/query/node-programs';
import { k3sCallsOf } from '../../model/kubeadm/k3s';
import { readK3sWords, type K3sWords } from '../../model/kubeadm/k3s-words';
import { configFilesOf } from '../../model/written/config-file';
import type { Text } from '../../text/text';
import type { Context, Rule } from '../rule';

const LITERAL = /^[a-z\d][a-z\d.:,/-]*$/;

const server = (flags: string): string =>
  `#cloud-config\nruncmd:\n  - curl -sfL https://get.k3s.io | K3S_TOKEN=secret sh -s - server ${flags}\n`;
const example = (flags: string): Record<string, string> => ({
  'first.yaml': server('--cluster-init --cluster-cidr 10.52.0.0/16'),
  'others.yaml': server(`--server https://10.0.0.11:6443${flags}`),
});

export const k3sServersDiffer: Rule = {
  id: 'kubeadm/k3s-servers-differ',
  severity: 'warning',
  docs: {
    summary: 'A server of k3s joins without a flag of the first server that all servers must share.',
    why:
      'A joining server compares its address ranges, domain, flannel settings and some switches with those of the ' +
      'cluster, and stops with "critical configuration value mismatch". The first server is the one installation ' +
      'with `--cluster-init` in the same file, or else in the same folder. The rule is silent if a variable or a ' +
      '`config.yaml` may give the joining server more flags.',
    sources: ['https://github.com/k3s-io/docs/pull/39'],
    bad: example(''),
    good: example(' --cluster-cidr 10.52.0.0/16'),
  },
  check: {
    *anyPlan(plan, context) {
      for (const call of k3sCallsOf(plan).filter(joinsAsServer)) {
        const own = readK3sWords(call.words);
        const founder = founderBeside(context);
        if (!founder || own.operands.length > 0 || mayHaveMoreSettings(plan, call, context)) continue;
        const lacking = lackingIn(own, readK3sWords(founder.findAll(/[^\s\\"']+/g)));
        if (lacking.length === 0) continue;
        yield {
          at: call.flags.find(({ name }) => name === 'server')?.at ?? call.step.at,
          message: `This server lacks the first server's ${listWithAnd(lacking)}, so k3s refuses to join it to that cluster.`,
          help: 'Give all servers the same value.',
          related: [{ at: founder, message: 'The first server is installed here.' }],
        };
      }
    },
  },
};

function joinsAsServer({ program, words, flags, others }: ProgramCall): boolean {
  if (program.name !== 'k3s server' || flags.some(({ name }) => name === 'cluster-init')) return false;
  return others.some(({ name }) => name === 'K3S_URL')
    ? words[0]?.value === 'server'
    : flags.some(({ name }) => name === 'server');
}

/** Nothing if there are several, or if a template's branches choose its flags. */
function founderBeside({ file: { path }, cluster }: Context): Text | undefined {
  const near = cluster
    .mentions('k3sFounders')
    .filter(({ file }) => posix.dirname(file) === posix.dirname(path));
  const inFile = near.filter(({ file }) => file === path);
  const [only, other] = inFile.length > 0 ? inFile : near;
  return only && !other && !/%\{|\{%|\{\{-? *if/.test(only.value) ? only : undefined;
}

function mayHaveMoreSettings(plan: BootPlan, { flags, others }: ProgramCall, { file }: Context): boolean {
  const hasExec = others.some(({ name }) => name === 'INSTALL_K3S_EXEC');
  return (
    flags.some(({ name }) => name === 'config') ||
    configFilesOf(plan).some(({ kind }) => kind === 'k3s') ||
    /\bconfig\.ya?ml|K3S_CONFIG_FILE/.test(file.text.value) ||
    (!hasExec && /^\s*(?:export +)?INSTALL_K3S_EXEC\b/m.test(file.text.value))
  );
}

/** The first server may have more settings than its command shows, so only those that it shows count. */
function lackingIn({ values: own }: K3sWords, { values: first }: K3sWords): string[] {
  const lacking = [...CRITICAL_SETTINGS].flatMap(([name, usual]) => {
    const [wanted = '', given = usual] = [first.get(name)?.join(), own.get(name)?.join()];
    if (!LITERAL.test(wanted) || !LITERAL.test(given) || wanted === given) return [];
    return wanted === 'true' ? `--${name}` : `--${name}=${wanted}`;
  });
  const disabled = own.get('disable') ?? [];
  const keepsBalancer = disabled.every((parts) => LITERAL.test(parts) && !parts.includes('servicelb'));
  const dropsBalancer = first.get('disable')?.some((parts) => parts.split(',').includes('servicelb'));
  return keepsBalancer && dropsBalancer ? [...lacking, '--disable=servicelb'] : lacking;
}
