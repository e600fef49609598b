import { replaceText } from '../../fix/change';
import type { BootPlan } from '../../model/boot/plan';
import { installersOf } from '../../model/boot/query/installers';
import { isUnknownCommand, type Command } from '../../model/boot/step';
import { isToBeFilledIn } from '../../syntax/template/stand-ins';
import type { Text } from '../../text/text';
import { memoize } from '../../util/lazy';
import type { Finding, Rule } from '../rule';

const VARIABLE = 'INSTALL_K3S_VERSION';
const RELEASE = /^v\d+\.\d+\.\d+(?:-(?:rc|alpha|beta)\.?\d+)?(?:\+|%2[Bb])k3s\d+$/;
/** Releases before 1.17 were named in several ways. */
const EARLY_RELEASE = /^v?(?:0\.|1\.(?:\d|1[0-6])\.)/;
const NEAR_RELEASE = /^v?(\d+\.\d+\.\d+(?:-rc\d+)?)(?:(?:[-+_]|%2B)?k3s\.?(\d+))?$/i;
const CHANNEL = /^(?:stable|latest|testing|v?\d+\.\d+)$/;
const OFFICIAL_INSTALLER = /get\.k3s\.io|github(?:usercontent)?\.com\/(?:k3s-io|rancher)\/k3s\//;
const OTHER_DOWNLOAD =
  /^(?:INSTALL_K3S_(?:SKIP_DOWNLOAD|MIRROR|MIRROR_URL|ARTIFACT_URL|COMMIT|PR)|GITHUB_URL)$/;

export const k3sVersionFormat: Rule = {
  id: 'shell/k3s-version-format',
  severity: 'error',
  docs: {
    summary: '`INSTALL_K3S_VERSION` is not the name of a k3s release.',
    why:
      'The installer puts the value into a download address as it is. Releases are named like `v1.33.1+k3s1`; the ' +
      'image tag with `-k3s1`, a plain Kubernetes version and a channel all give a 404. The rule is silent on ' +
      'variables and templates, on releases before 1.17, and when the download is skipped or comes from a mirror.',
    sources: [
      'https://github.com/k3s-io/k3s/issues/10263',
      'https://github.com/identiops/terraform-hcloud-k3s/issues/18',
    ],
    bad: `#cloud-config
runcmd:
  - curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=v1.32.5-k3s1 sh -
`,
    good: `#cloud-config
runcmd:
  - curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=v1.32.5+k3s1 sh -
`,
  },
  commands: ({ command: { name, syntax, environment } }) =>
    name === 'export' || syntax.assignments.length + environment.size > 0,
  check: {
    *command({ step, plan }) {
      for (const { name, value } of literalSettings(step.command)) {
        const isRight = value.value === '' || RELEASE.test(value.value) || EARLY_RELEASE.test(value.value);
        if (!isRight && !isToBeFilledIn(value.value) && !mayDownloadElsewhere(plan)) {
          yield finding(name, value);
        }
      }
    },
  },
};

/** Assignments, and the operands of `env` and `sudo`. */
function* literalSettings({ syntax, environment, name }: Command): Generator<{ name: Text; value: Text }> {
  for (const { name: variable, value, at } of syntax.assignments) {
    if (variable === VARIABLE && value?.literal !== undefined) {
      yield { name: at.slice(0, VARIABLE.length), value: value.text };
    }
  }
  if (!environment.has(VARIABLE) && name !== 'export') return;
  for (const { literal, expansions, text } of syntax.words) {
    if (literal?.startsWith(`${VARIABLE}=`) && expansions.length === 0) {
      yield { name: text.slice(0, VARIABLE.length), value: text.slice(VARIABLE.length + 1) };
    }
  }
}

const mayDownloadElsewhere = memoize((plan: BootPlan): boolean => {
  const settings = [
    ...plan.effects('variable').map(({ effect }) => [effect.name, effect.value?.value] as const),
    ...plan.commands.flatMap(({ command }) =>
      [...command.environment].map(([name, { value }]) => [name, value] as const),
    ),
  ];
  if (settings.some(([name, value]) => OTHER_DOWNLOAD.test(name) && value !== 'false')) return true;
  const all = installersOf(plan);
  const ofK3s = all.filter(({ product }) => product === 'k3s');
  if (ofK3s.length === 0 && plan.commands.some(isUnknownCommand)) return true;
  return (ofK3s.length > 0 ? ofK3s : all).some(
    ({ url }) => url !== undefined && !OFFICIAL_INSTALLER.test(url),
  );
});

function finding(name: Text, at: Text): Finding {
  const { value } = at;
  const message = `No k3s release is named "${value}", so the installer's download fails.`;
  if (CHANNEL.test(value)) {
    const channel = value.replace(/^(?=\d)/, 'v');
    const changes = [replaceText(name, 'INSTALL_K3S_CHANNEL'), replaceText(at, channel)];
    return {
      at,
      message,
      help: `For the newest release of a channel, set INSTALL_K3S_CHANNEL=${channel}.`,
      fixes: () => [{ title: `Change to INSTALL_K3S_CHANNEL=${channel}`, safe: false, changes }],
    };
  }
  const [, version, build] = NEAR_RELEASE.exec(value) ?? [];
  if (version === undefined) return { at, message, help: 'Name a release, in the form v1.33.1+k3s1.' };
  const release = `v${version}+k3s${build ?? '1'}`;
  return {
    at,
    message,
    help: `Write ${release}.`,
    fixes: () => [
      { title: `Change to ${release}`, safe: build !== undefined, changes: [replaceText(at, release)] },
    ],
  };
}
