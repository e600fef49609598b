import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const example = (name: string) => readFileSync(join(__dirname, '../../examples', name), 'utf8');

export const ASSUME_YES = 'shell/missing-assume-yes';
export const SHORT_TTL = 'karpenter/short-empty-ttl';
export const DATA_DIR = 'etcd/data-dir-not-empty';

/** One finding of ASSUME_YES, with a safe fix. */
export const PROMPTING = '#cloud-config\nruncmd:\n  - dnf install jq\n';
export const CLEAN = PROMPTING.replace('install', 'install -y');

/** Together they give one finding of SHORT_TTL, in the provisioner. */
export const PROVISIONER = example('provisioner.yaml');
export const DATABASE = example('database.yaml');
