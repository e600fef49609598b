/** An image may already hold its default user. Source: `default_user` in cloud-init's `config/cloud.cfg.tmpl`. */
export const DEFAULT_USERS = ['ubuntu', 'debian', 'ec2-user', 'rocky', 'almalinux', 'centos', 'fedora'];

/** Users and groups that images come with. Source: Debian's base-passwd, Fedora's setup, and Ubuntu's cloud images. */
export const STOCK_ACCOUNTS: ReadonlySet<string> = new Set([
  ...['root', 'daemon', 'bin', 'sys', 'adm', 'mail', 'backup', 'operator', 'nobody', 'nogroup', 'www-data'],
  ...['sudo', 'wheel', 'staff', 'users', 'shadow', 'syslog', 'systemd-journal', 'systemd-network'],
  ...[
    'tty',
    'disk',
    'dialout',
    'cdrom',
    'floppy',
    'audio',
    'video',
    'dip',
    'plugdev',
    'netdev',
    'kvm',
    'lxd',
  ],
]);
