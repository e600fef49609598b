import type { CauseSignature } from '../signature';
import { CLOUD_INIT_CONTEXT } from './shared';

const SCRIPT_LINE = '<script>: {|line }<line#>: {|<_>: }';
const SHOW_LINE = 'sudo sed -n <line>p {<script>|/var/lib/cloud/instance/scripts/runcmd}';
const SHOW_USER_DATA = 'sudo cat /var/lib/cloud/instance/user-data.txt';

/** Mistakes in user-data, each of which a lint rule finds. */
export const BOOT_MISTAKES: readonly CauseSignature[] = [
  {
    id: 'script-quote-unclosed',
    role: 'cause',
    title: 'A boot script has a quote that is never closed',
    messages: [
      { text: '<script>: <_#>: {|<_>: }Syntax error: Unterminated quoted string', needs: CLOUD_INIT_CONTEXT },
    ],
    explanation:
      'The shell reached the end of {`<script>`|the script} inside a quote, and ran nothing from that quote on. In an unquoted YAML item, ` #` begins a comment and takes the closing quote with it.',
    leadsTo: ['scripts-user-failed', 'kubelet-config-missing'],
    checks: ['sudo sh -n <script>', 'sudo cat -n <script>'],
    remedies: ['Close the quote. If the command holds ` #`, write the item as a `|` block.'],
    rules: ['shell/command-cut-by-comment'],
  },
  {
    id: 'script-not-executable',
    role: 'cause',
    title: 'A boot script runs a file that is not executable',
    messages: [
      {
        text: '/var/lib/cloud/<_>: {|line }<line#>: {|<_>: }<command>: Permission denied',
        strength: 'likely',
        unless: [': /{proc|sys|dev}/'],
      },
    ],
    explanation:
      'Even root may not run {`<command>`|a file} without an execute bit, or from a `noexec` mount. `write_files` gives a file the mode 0644 unless told otherwise.',
    leadsTo: ['scripts-user-failed'],
    checks: ['ls -l <command>', 'findmnt -T <command>'],
    remedies: ["Give its `write_files` entry `permissions: '0755'`, or run it through `sh` or `bash`."],
    rules: ['shell/script-not-executable', 'cloud-init/decimal-permissions'],
  },
  {
    id: 'script-home-unset',
    role: 'cause',
    title: 'A boot command needs HOME, which is not set',
    messages: [
      { text: `${SCRIPT_LINE}HOME: {parameter not set|unbound variable}`, needs: CLOUD_INIT_CONTEXT },
      { text: 'fatal: $HOME not set', needs: CLOUD_INIT_CONTEXT },
    ],
    explanation: 'cloud-init runs commands as a system service, without the variables of a login.',
    leadsTo: ['scripts-user-failed'],
    checks: [SHOW_LINE],
    remedies: ['Put `export HOME=/root` before that command.'],
    rules: ['shell/home-unset'],
  },
  {
    id: 'k3s-version-not-found',
    role: 'cause',
    title: 'The k3s installer was given a version that is no release',
    messages: [
      {
        text: 'Downloading hash <_>/k3s/releases/download/<version>/sha256sum',
        needs: ['[ERROR] Download failed'],
        unless: ['download/v<_>{+|%2B}k3s<_#>/'],
      },
      { text: '[ERROR] Download failed', strength: 'supporting' },
    ],
    explanation:
      'k3s names its releases like `v1.33.2+k3s1`, so there is nothing to download under {`<version>`|that name}.',
    leadsTo: ['scripts-user-failed'],
    checks: ['sudo grep -n INSTALL_K3S_VERSION /var/lib/cloud/instance/scripts/*'],
    remedies: ['Write `INSTALL_K3S_VERSION` in full, with the `v` and the `+k3s` suffix.'],
    rules: ['shell/k3s-version-format'],
  },
  {
    id: 'default-user-missing',
    role: 'cause',
    title: "The image's default user was not created",
    messages: ['Please login as the user "NONE" rather than'],
    explanation:
      "A `users` list without `default` replaces the image's own user. The provider's SSH keys then go to root alone, behind a command that refuses the login.",
    leadsTo: [],
    checks: [SHOW_USER_DATA],
    remedies: ['Add `- default` to `users`, or log in as one of the users that you listed.'],
    rules: ['cloud-init/users-drop-default'],
  },
  {
    id: 'jinja-render-failed',
    role: 'cause',
    title: 'cloud-init could not render the user-data as Jinja',
    messages: ['Ignoring jinja template for'],
    explanation:
      'Rendering failed, and cloud-init dropped the whole part. Shell and Go templates are the usual reason: Jinja takes `${#` and `{{ .Name }}` for its own syntax.',
    leadsTo: ['cloud-init-status-error', 'kubelet-config-missing', 'capi-waiting-for-kubeadm-init'],
    checks: ['sudo cloud-init devel render /var/lib/cloud/instance/user-data.txt'],
    remedies: ['Put that text between `{% raw %}` and `{% endraw %}`. In a key, write `_` for `-`.'],
    rules: ['cloud-init/jinja-syntax-clash'],
  },
  {
    id: 'jinja-not-rendered',
    role: 'cause',
    title: 'A Jinja expression reached kubeadm as plain text',
    messages: ['Invalid value: "{{ ds.meta_data.<_> }}"', 'Invalid value: "{{ v1.<_> }}"'],
    explanation: 'cloud-init renders Jinja only in user-data that asks for it in its first line.',
    leadsTo: ['scripts-user-failed', 'kubelet-config-missing'],
    checks: [SHOW_USER_DATA],
    remedies: ['Put `## template: jinja` above `#cloud-config`.'],
    rules: ['cloud-init/jinja-without-header'],
  },
  {
    id: 'terraform-template-invalid',
    role: 'cause',
    title: 'Terraform could not render a template',
    messages: [
      'vars map does not contain key{ "<key>|}',
      'Extra characters after interpolation expression',
      'Invalid template control keyword',
    ],
    explanation:
      'Terraform takes every `${` and `%{` in a template for its own syntax, also those meant for the shell.{ It was given no value for `<key>`.|}',
    leadsTo: [],
    checks: ['terraform validate'],
    remedies: ["Write `$${` and `%%{` for the shell, or pass the value in `templatefile`'s map."],
    rules: ['cloud-init/terraform-unescaped-shell'],
  },
];
