/** The verbs that change what is installed. Sources: apt-get(8), dnf(8). */
export const APT_VERBS = [
  'install',
  'upgrade',
  'dist-upgrade',
  'full-upgrade',
  'remove',
  'purge',
  'autoremove',
];
export const RPM_VERBS = ['install', 'upgrade', 'update', 'remove'];
