import { parseHclTemplate } from '../../../syntax/hcl/parse';
import type { Text } from '../../../text/text';
import type { Load } from '../scope';
import { renderTemplate } from '../templates';
import { memberOf, stringOf, unknown, type StringValue, type Value } from '../values';
import { encoded } from './encodings';
import type { Call, Functions } from './index';

export const FILE_FUNCTIONS: Functions = {
  file: ([path], call) => load(path, call),
  filebase64([path], call) {
    const content = load(path, call);
    return content && encoded(content, ['base64'], call);
  },
  templatefile([path, variables], call) {
    const source = fileAt(path, call);
    return source && renderFile(source, variables, call);
  },
  abspath: ([path]) => path,
};

function fileAt(path: Value | undefined, { run }: Call): Text | undefined {
  const name = stringOf(path);
  return name === undefined ? undefined : run.read(name);
}

function load(path: Value | undefined, call: Call): StringValue | undefined {
  const source = fileAt(path, call);
  if (!source) return undefined;
  call.run.loads.push({ path: source.file, call: call.at, renders: false, variables: undefined });
  return { kind: 'string', at: source, origin: source.file, isVerbatim: true };
}

/** A name that is not passed is a hole, so that the rest is still read. */
export function renderFile(
  source: Text,
  variables: Value | undefined,
  { at, run, isByProvider }: Call & Pick<Load, 'isByProvider'>,
): Value {
  const names = variables?.kind === 'object' && !variables.open ? [...variables.members.keys()] : undefined;
  run.loads.push({ path: source.file, call: at, renders: true, isByProvider, variables: names });
  const rendered = renderText(source, variables, { at, run });
  return rendered.kind === 'string' ? { ...rendered, origin: source.file } : rendered;
}

export function renderText(source: Text, variables: Value | undefined, { run }: Call): Value {
  const resolve = (name: string, at: Text): Value =>
    memberOf(variables, name) ?? unknown(at, `${source.file} ${name}`);
  return renderTemplate(parseHclTemplate(source).template, { run, resolve });
}
