const REDACTED = '[redacted]';

const SECRET_NAME =
  '(?:passw(?:or)?d|passphrase|token|secret|(?:certificate|access|secret|private|api|auth)[-_ ]?key|key-data)';
const SECRET_VALUE = `(?:"[^"]*"?|'[^']*'?|[^\\s"']+)`;

/** In each pattern, the first group is kept and the rest is the secret. */
const SECRETS: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]*/g,
  // A kubeadm token's first half is its public id.
  /([a-z0-9]{6}\.)[a-z0-9]{16}(?![a-z0-9])/g,
  // The same, parted by a wrap.
  /(\b[a-z0-9]{6}\.)(?=[a-z ]{0,16}\d)[a-z0-9]{0,15} [a-z0-9]{1,16}(?<=\.[a-z0-9 ]{17})(?![a-z0-9])/g,
  /()K10[0-9a-f]{16,}::[^\s"']+/g,
  /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|tskey-)[\w-]{16,}/g,
  /(\b(?:Bearer|Authorization["']?: ["']?(?:Basic|token)) +)[\w.~+/=-]{8,}/gi,
  /()\beyJ[\w-]{8,}\.[\w.-]+/g,
  /()\$(?:[156y]|2[aby])\$[\w./$=]{8,}/g,
  /(\bsshpass -p *|(?:\s-u|--user) +["']?[^\s:"']+:)[^\s"']+/g,
  /(\becho +["']?[\w.-]+:)[^|]{1,200}(?=\| *(?:sudo )?chpasswd)/g,
  /(\b(?:echo|printf) +)[^|,]{1,200}(?=\| *(?:sudo )?(?:passwd\b|[^|]{0,200}--password-stdin))/g,
  // Short flags, which mean a secret to these programs only.
  /(\b(?:mysql\w*|mariadb|login)\b[^|;&]{0,200}? -p ?)(?:"[^"]*"?|'[^']*'?|[^\s"']+)/g,
  /(\b(?:k3s|rke2) (?:agent|server)\b[^|;&]{0,200}? -t[ =])\S+/g,
  // cloud-init's `chpasswd`, whose list has a `user:password` for each account.
  /(chpasswd["']?: \{[^}]{0,80}?list["']?: )[^}]+/g,
  new RegExp(`(_(?:PASS|PWD)=|\\baws_secret_access_key +(?![=:]))${SECRET_VALUE}`, 'g'),
  /([?&](?:sig|signature|X-Amz-Signature|X-Amz-Credential)=)[^\s&"']+/gi,
  // A flag's value, also as the next item of a list, or with the space lost to a wrap.
  new RegExp(`(--[\\w-]{0,40}${SECRET_NAME}(?:["'], *| +|(?=[a-z0-9]{4})))(?!--)${SECRET_VALUE}`, 'gi'),
  new RegExp(`(${SECRET_NAME}(?:_?hash)?["']? *[=:] *)(?!\\[redacted| )${SECRET_VALUE}`, 'gi'),
  // A certificate key is 64 hex digits. So are digests and container ids, which say what they are.
  /()(?<![0-9a-f/]|sha256:|sandbox "|container ")[0-9a-f]{64}(?![0-9a-f])/g,
];

/** Removes join tokens, certificate keys, passwords and the like from a short text. */
export function redact(text: string): string {
  return SECRETS.reduce((result, secret) => result.replace(secret, `$1${REDACTED}`), text);
}
