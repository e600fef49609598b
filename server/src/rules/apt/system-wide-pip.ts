import type { BootPlan } from '../../model/boot/plan';
import { runsUnknownCode } from '../../model/boot/query/installers';
import type { Command } from '../../model/boot/step';
import { systemOf } from '../../model/images/distribution';
import { toleratesAbsence } from '../../model/state/needs';
import { Arguments } from '../../syntax/shell/arguments';
import { memoize } from '../../util/lazy';
import type { Rule } from '../rule';

/** The first releases whose Python has the marker file of PEP 668. */
const MANAGED_FROM: Readonly<Record<string, number | undefined>> = { Debian: 12, Ubuntu: 23.04 };
const INSTALLS_ELSEWHERE = ['--target', '-t', '--prefix', '--root', '--python', '--dry-run'];
/** What lifts the ban, or brings another Python. */
const WAY_AROUND =
  /break[-_]system|EXTERNALLY|pip\.conf|etc\/environment|pyenv|conda(?!ry)|deadsnakes|update-alternatives|\bPATH=(?!["']?\$\{?PATH)/i;

const example = (command: string): string => `#cloud-config
# bringup: image=debian-12-genericcloud-amd64
packages: [python3-pip, pipx]
runcmd:
  - ${command} install ansible
`;

export const systemWidePip: Rule = {
  id: 'apt/system-wide-pip',
  severity: 'warning',
  docs: {
    summary: 'pip installs into the Python of a distribution that leaves that to apt.',
    why:
      'From Debian 12 and Ubuntu 23.04 on, pip stops with `externally-managed-environment` outside a virtual ' +
      'environment, also with `--user`. The rule is silent when the release is unknown, when the boot lifts the ban ' +
      'or may bring another Python, and after a script that it cannot read.',
    sources: [
      'https://discuss.python.org/t/pep-668-marking-python-base-environments-as-externally-managed/10302/69',
    ],
    bad: example('pip3'),
    good: example('pipx'),
  },
  oncePerFile: true,
  yieldsTo: ['boot/missing-program'],
  programs: ['pip', 'pip3', 'python', 'python3'],
  check: {
    *command({ step, plan }, context) {
      if (plan.partial || !installsSystemWide(step.command) || step.branch || toleratesAbsence(step)) return;
      const { distribution, release } = systemOf(plan, context);
      const isManaged = Number(release) >= (MANAGED_FROM[distribution?.name ?? ''] ?? Infinity);
      if (!distribution || !isManaged || mayBeAllowed(plan)) return;
      if (runsUnknownCode(plan, { before: step })) return;
      yield {
        at: step.at,
        message: `${distribution.name} ${release ?? ''} leaves its Python to apt, so pip stops with "externally-managed-environment".`,
        help: 'Install the apt package, or use pipx or a virtual environment.',
      };
    },
  },
};

function installsSystemWide({ name, nameWord, args: words }: Command): boolean {
  const args = new Arguments(words, ['-m', '-r']);
  const isPip = name?.startsWith('pip') === true || args.find('-m')?.value?.value === 'pip';
  const isSystems = /^(?:\/usr\/bin\/)?\w+$/.test(nameWord?.value ?? '');
  return (
    isPip &&
    isSystems &&
    args.operands[0]?.value === 'install' &&
    !args.has(...INSTALLS_ELSEWHERE) &&
    !args.mayHideOptions
  );
}

const mayBeAllowed = memoize(
  (plan: BootPlan): boolean =>
    plan.scripts.some(({ syntax }) => WAY_AROUND.test(syntax.text.value)) ||
    plan.effects('write').some(({ effect }) => WAY_AROUND.test(effect.path + (effect.content?.value ?? ''))),
);
