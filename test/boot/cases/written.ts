import type { BootCase } from '../case';

const writing = (path: string, content: string, commands = '') =>
  `#cloud-config\nwrite_files:\n  - path: ${path}\n    content: |\n${content.replace(/^/gm, '      ')}\n${commands && `runcmd: [${commands}]\n`}`;

/** A throwaway key, and the index of an empty repository that it signed. */
const KEY = `-----BEGIN PGP PUBLIC KEY BLOCK-----

mDMEZZIAgBYJKwYBBAHaRw8BAQdAg+T3YZuFHEMY2XRzI0/R/roXbPc/+E91SkDG
TwVpAJ+0CUJvb3QgdGVzdIiQBBMWCAA4FiEEibjZbqe9+zf2DsG+qzSQ6Emf0YQF
AmWSAIACGwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AACgkQqzSQ6Emf0YTWzwEA
6u6w5TuR37v42AU2+l+IFrD7J/B7PYnImDywTLAbIEMBAIQ2peV//oe7ACyTOqHp
uGihd/vL4BB5dHz1jPLdl/8D
=hIqK
-----END PGP PUBLIC KEY BLOCK-----`;
const IN_RELEASE = `-----BEGIN PGP SIGNED MESSAGE-----
Hash: SHA256

Date: Mon, 01 Jan 2024 00:00:00 UTC
SHA256:
 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 0 Packages
-----BEGIN PGP SIGNATURE-----

iHUEARYIAB0WIQSJuNlup737N/YOwb6rNJDoSZ/RhAUCZZIAgAAKCRCrNJDoSZ/R
hFeNAP44XXWJkRR3BvyU7XzWP+opP5ZX7w04A8kOvIH+I7zfiQEAnY/0ubGuGhoC
A0BJc7LsaHlAOWAObhr0j859ERpaoAI=
=o8MG
-----END PGP SIGNATURE-----`;

export const WRITTEN_CASES: BootCase[] = [
  {
    rule: 'written/syntax',
    name: 'a sudo tag with no colon',
    userData: writing('/etc/sudoers.d/nobody', 'nobody ALL=(ALL) NOPASSWD ALL'),
    probe: 'sudo -l -U nobody',
    fails: /syntax error/,
    works: /NOPASSWD: ALL/,
  },
  {
    rule: 'yaml/folded-lines',
    name: 'a folded script',
    userData: writing('/run/setup', '#!/bin/sh\necho booted > /run/state', 'sh /run/setup').replace('|', '>'),
    probe: 'cat /run/state',
    fails: /state: No such file/,
    works: /^booted$/m,
  },
  {
    rule: 'written/not-read',
    name: 'a dot in sudoers.d',
    userData: writing('/etc/sudoers.d/no.body', 'nobody ALL=(ALL) NOPASSWD: ALL'),
    probe: 'sudo -l -U nobody',
    fails: /not allowed to run sudo/,
    works: /NOPASSWD: ALL/,
  },
  {
    rule: 'written/not-reloaded',
    name: 'a kernel parameter',
    userData: writing('/etc/sysctl.d/90-swap.conf', 'vm.swappiness = 7'),
    probe: 'sysctl vm.swappiness',
    fails: /swappiness = 60/,
    works: /swappiness = 7/,
    ownBoot: {},
  },
  {
    rule: 'written/unit-shell-syntax',
    name: 'a redirection',
    userData: writing(
      '/etc/systemd/system/note.service',
      '[Service]\nType=oneshot\nExecStart=/bin/echo booted > /run/state',
      'systemctl start note',
    ),
    probe: 'cat /run/state',
    fails: /state: No such file/,
    works: /^booted$/m,
    ownBoot: {},
  },
  {
    rule: 'written/unit-refused',
    name: 'two commands',
    userData: writing(
      '/etc/systemd/system/note.service',
      '[Service]\nExecStart=/bin/true\nExecStart=/bin/true',
      'systemctl start note',
    ),
    fails: /bad unit file setting/,
    ownBoot: {},
  },
  {
    rule: 'written/apt-key',
    name: 'a text key named .gpg',
    userData: `${writing('/usr/share/keyrings/vendor.gpg', KEY)}  - path: /etc/apt/sources.list
    content: deb [signed-by=/usr/share/keyrings/vendor.gpg] file:/opt/repository ./
`,
    before: `mkdir /opt/repository && cd /opt/repository && touch Packages && echo '${IN_RELEASE}' > InRelease`,
    probe: `apt-get update; echo "as .gpg: $?"
mv /usr/share/keyrings/vendor.gpg /usr/share/keyrings/vendor.asc
sed -i s/vendor.gpg/vendor.asc/ /etc/apt/sources.list
apt-get update; echo "as .asc: $?"`,
    fails: /is not signed[^]*^as .gpg: 100$[^]*^as .asc: 0$/m,
  },
  {
    rule: 'written/ssh-lockout',
    name: 'a slip in AllowUsers',
    userData: `${writing('/etc/ssh/sshd_config.d/10-users.conf', 'AllowUsers depoly')}users: [default, { name: deploy }]\n`,
    probe: `ssh-keygen -qt ed25519 -N '' -f /run/key
install -Dm644 /run/key.pub /home/deploy/.ssh/authorized_keys
mkdir -p /run/sshd
ssh -i /run/key -o StrictHostKeyChecking=no -o BatchMode=yes -o 'ProxyCommand=/usr/sbin/sshd -i -E /run/sshd.log' deploy@node true
cat /run/sshd.log`,
    fails: /deploy .*not allowed because not listed in AllowUsers/,
  },
];
