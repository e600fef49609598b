import type { Fix } from '../../fix/change';
import { removeEntries } from '../../fix/yaml';
import { mayBeIgnition } from '../../model/boot/build/kubeadm-config-plan';
import { changeValueTo } from '../../recipes/change-to';
import { decodeAsPython, isGzip } from '../../syntax/encoding';
import { isStandIn } from '../../syntax/template/stand-ins';
import type { Entry, Node } from '../../syntax/yaml/nodes';
import { entryOf, get, itemsOf, placeOf, scalarAt, stringAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';

const FAILS = 'so write_files fails here, and this file and those after it are not written';
/** A name for the content, or content that was cut short. */
const ABRIDGED = /^(?:[A-Z\d_]+|[A-Za-z_-]{1,40}|\S*\.\.\.\S*)$/;
/** A longer text may hold any mark of a stand-in by chance. */
const LONGEST_STAND_IN = 80;

const example = (content: string): string =>
  `#cloud-config\nwrite_files:\n  - path: /etc/motd\n    encoding: b64\n    content: ${content}\n`;

export const contentEncoding: Rule = {
  id: 'cloud-init/content-encoding',
  severity: 'error',
  docs: {
    summary: "A file's content is not in the encoding that its entry names.",
    why:
      '`encoding` says how the content is written in the user-data, and cloud-init decodes it. If that fails, the ' +
      'module stops. Plain text that happens to decode gives a file of garbage. The rule is silent on templates, ' +
      '`!!binary`, obvious placeholders, and stray characters that the decoder skips.',
    sources: ['https://github.com/canonical/cloud-init/blob/main/cloudinit/config/cc_write_files.py'],
    bad: example('Welcome to this node!'),
    good: example('V2VsY29tZQo='),
  },
  check: {
    cloudConfig: ({ root }) => itemsOf(get(root, 'write_files')).flatMap(findingsFor),
    kubeadmConfig: (config) =>
      mayBeIgnition(config) ? [] : itemsOf(get(config.spec, 'files')).flatMap(findingsFor),
  },
};

function findingsFor(file: Node): Finding[] {
  const entry = entryOf(file, 'encoding');
  const content = stringAt(file, 'content')?.trim();
  if (!entry || !content || scalarAt(file, 'content')?.tag || ABRIDGED.test(content)) return [];
  if (content.length <= LONGEST_STAND_IN && isStandIn(content)) return [];
  const fault = faultOf(entry, content, stringAt(file, 'path'));
  return fault ? [{ at: placeOf(entry.value), ...fault }] : [];
}

type Fault = Omit<Finding, 'at'>;

function faultOf(entry: Entry, content: string, path: string | undefined): Fault | undefined {
  const encoding = stringAt(entry.value) ?? '';
  const [, gzip, base64] = /^(gz(?:ip)?)?\+?(b(?:ase)?64)?$/i.exec(encoding) ?? [];
  if (!gzip && !base64) return undefined;
  const bytes = decodeAsPython(content);
  const use = (right: string, message: string): Fault => ({
    message,
    help: `Use ${right}.`,
    fixes: () => [changeValueTo(entry.value, right)],
  });
  if (isPlainText(content) && !(bytes && isMeaningful(bytes))) {
    const outcome = bytes && !gzip ? 'so the file gets garbage' : FAILS;
    const message = `The content is plain text and not ${encoding}, ${outcome}.`;
    return { message, help: 'Remove encoding, or encode the content.', fixes: () => [removal(entry)] };
  }
  if (!bytes) {
    return {
      message: `The content is not whole base64, ${FAILS}.`,
      help: 'Encode it again, and keep the "=" at its end.',
    };
  }
  if (gzip && !isGzip(bytes)) return use('base64', `The content is not compressed, ${FAILS}.`);
  if (!base64) return use('gzip+base64', `The content is in base64 too, ${FAILS}.`);
  const mayBeArchive = path === undefined || /gz$|\.tar$|\.bin$/.test(path);
  if (gzip || !isGzip(bytes) || mayBeArchive) return undefined;
  const message = 'The content is compressed too, so the file is written as gzip.';
  return { ...use('gzip+base64', message), severity: 'warning' };
}

/** YAML may have folded the lines of base64 into one, with spaces between them. */
function isPlainText(content: string): boolean {
  return /[^\w+/=\s-]/.test(content) || /(?:^|\s)[^\s]{1,15} +\S/.test(content);
}

/** The decoder skips what is not base64, so a stray comma or quote does no harm. */
function isMeaningful(bytes: Buffer): boolean {
  return isGzip(bytes) || /^[\t\n\r\P{Cc}]+$/u.test(bytes.toString().replaceAll('\ufffd', '\0'));
}

function removal(entry: Entry): Fix {
  return { title: 'Remove encoding', safe: false, changes: [removeEntries([entry])] };
}
