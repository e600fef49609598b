/** Commands that bring files from elsewhere: downloads and archives. */
import { Arguments } from '../../../syntax/shell/arguments';
import type { Word } from '../../../syntax/shell/types';
import { hasHole } from '../../../text/holes';
import type { Effect } from '../effects';
import { UNKNOWN_DIRECTORY } from '../paths';
import type { Command } from '../step';
import { pathTarget, placeOfCommand } from './reader';

const CURL_VALUED = ['-o', '--output', '-H', '--header', '-u', '--user', '-d', '--data', '-x', '--proxy'];
const WGET_VALUED = ['-O', '--output-document', '-P', '--directory-prefix', '--header'];
const BUCKET_CLIENTS = ['aws', 'gsutil', 'gcloud', 'azcopy', 'rclone', 's3cmd'];

export function transferEffects(command: Command): Effect[] {
  const { name = '' } = command;
  if (name === 'curl' || name === 'wget') return savedDownloads(command);
  if (name === 'tar' || name === 'unzip') return extractions(command);
  return BUCKET_CLIENTS.includes(name) ? bucketDownloads(command) : [];
}

function argumentsOf({ name, args }: Command): Arguments {
  return new Arguments(args, name === 'curl' ? CURL_VALUED : WGET_VALUED);
}

function addressesIn(args: Arguments): Word[] {
  return args.operands.filter(({ value }) => value.includes('/') || hasHole(value));
}

/** What is only printed, such as an answer of the metadata service, is no download. */
function savedDownloads(command: Command): Effect[] {
  const args = argumentsOf(command);
  const isCurl = command.name === 'curl';
  const option = isCurl ? args.find('-o', '--output') : args.find('-O', '--output-document');
  const redirect = command.syntax.redirects.find(
    ({ operator, descriptor = 1, inherited }) => operator === '>' && descriptor === 1 && !inherited,
  );
  const output = option?.value?.value === '-' ? undefined : option?.value;
  const target = output ?? (isCurl || option ? redirect?.target?.text : undefined);
  const keepsName = isCurl ? args.has('-O', '--remote-name', '--remote-name-all') : !option;
  if (target ? target.value.startsWith('/dev/') : !keepsName) return [];
  const savedAs = target && pathTarget(command, target).path;
  return addressesIn(args).map(({ value, source }) => ({
    type: 'download',
    at: source,
    source: value,
    savedAs,
  }));
}

function bucketDownloads(command: Command): Effect[] {
  const { operands } = new Arguments(command.args);
  const verb = operands.findIndex(({ value }) => ['cp', 'copy', 'sync', 'rsync', 'get'].includes(value));
  const [from, to] = verb < 0 ? [] : operands.slice(verb + 1);
  if (!from || !to || to.value.includes('://')) return [];
  return [
    { type: 'download', at: from.source, source: from.value, savedAs: pathTarget(command, to.text).path },
  ];
}

function extractions(command: Command): Effect[] {
  const { archive, directory, members, extracts } =
    command.name === 'tar' ? readTar(command) : readUnzip(command);
  if (!extracts) return [];
  const piped = command.pipedFrom && addressesIn(argumentsOf(command.pipedFrom))[0];
  const named = archive === undefined || archive === '-' ? piped?.value : archive;
  const here = command.directory ?? UNKNOWN_DIRECTORY;
  return [
    {
      type: 'extract',
      at: placeOfCommand(command),
      archive: named ?? '',
      directory: directory ?? here,
      members: members.map(({ value }) => value),
      unknown: named === undefined,
    },
  ];
}

interface Unpacking {
  readonly extracts: boolean;
  readonly archive: string | undefined;
  readonly directory: string | undefined;
  readonly members: readonly Word[];
}

function readTar({ args: words }: Command): Unpacking {
  // In the old form, `tar Cxzf DIR FILE`, the values follow in the order of their letters.
  const letters = /^[a-zA-Z]+$/.exec(words[0]?.value ?? '')?.[0] ?? '';
  const valued = letters.replace(/[^Cf]/g, '');
  const valueOf = (letter: string): string | undefined =>
    valued.includes(letter) ? words[1 + valued.indexOf(letter)]?.value : undefined;
  const rest = letters === '' ? words : words.slice(1 + valued.length);
  const args = new Arguments(rest, ['-C', '-f', '--directory', '--file', '--strip-components', '--exclude']);
  return {
    extracts: letters.includes('x') || args.has('-x', '--extract', '--get'),
    archive: valueOf('f') ?? args.find('-f', '--file')?.value?.value,
    directory: valueOf('C') ?? args.find('-C', '--directory')?.value?.value,
    members: args.operands,
  };
}

function readUnzip(command: Command): Unpacking {
  const args = new Arguments(command.args, ['-d']);
  const [archive, ...members] = args.operands;
  return {
    extracts: !args.has('-l'),
    archive: archive?.value,
    directory: args.find('-d')?.value?.value,
    members,
  };
}
