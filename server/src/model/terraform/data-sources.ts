/** The data sources that only put text together. Source: the providers hashicorp/cloudinit and hashicorp/template. */
import type { Block } from '../../syntax/hcl/nodes';
import { TextBuilder } from '../../text/builder';
import type { Text } from '../../text/text';
import { attributeValue, nestedBlocks } from './blocks';
import { encoded } from './functions/encodings';
import { renderFile, renderText } from './functions/files';
import type { Scope } from './scope';
import {
  booleanOf,
  computed,
  holeFor,
  isNull,
  memberOf,
  object,
  printedOrHole,
  stringOf,
  type ListValue,
  type StringValue,
  type Value,
} from './values';

type Compute = (block: Block, scope: Scope) => Value | undefined;

const BOUNDARY = 'MIMEBOUNDARY';

/** How the attribute is computed, if Bringup can do that. */
export function dataSourceAttribute(
  { type, labels: [kind = ''] }: Block,
  attribute: string,
): Compute | undefined {
  if (attribute !== 'rendered' || (type !== 'data' && type !== 'resource')) return undefined;
  if (kind === 'template_file') return templateFile;
  return /^(?:template_)?cloudinit_config$/.test(kind) ? cloudInitConfig : undefined;
}

function templateFile(block: Block, scope: Scope): Value | undefined {
  const template = attributeValue(block, 'template', scope);
  if (template?.kind !== 'string') return undefined;
  // Before Terraform 0.12, `vars` was a block.
  const variables =
    attributeValue(block, 'vars', scope) ??
    nestedBlocks(block, 'vars', scope).items[0] ??
    object([], block.header);
  const call = { at: block.header, run: scope.run };
  if (template.isVerbatim) return renderFile(template.at, variables, { ...call, isByProvider: true });
  const rendered = renderText(template.at, variables, call);
  return rendered.kind === 'string' ? { ...rendered, origin: template.origin } : rendered;
}

function cloudInitConfig(block: Block, scope: Scope): Value {
  const message = mimeMessage(nestedBlocks(block, 'part', scope), block.header);
  const isOn = (name: string): boolean => booleanOf(attributeValue(block, name, scope)) !== false;
  if (!isOn('base64_encode')) return message;
  return encoded(message, isOn('gzip') ? ['gzip', 'base64'] : ['base64'], {
    at: block.header,
    run: scope.run,
  });
}

/** The message that the provider writes. Parts that cannot be counted are one unknown part. */
export function mimeMessage({ items, open }: ListValue, at: Text): StringValue {
  const output = new TextBuilder(at);
  const write = (text: string, place: Text): TextBuilder => output.copy(computed(text, place));
  write(`Content-Type: multipart/mixed; boundary="${BOUNDARY}"\nMIME-Version: 1.0\n\n`, at);
  const parts = items.map((part) => {
    const field = (name: string): Text | undefined => {
      const value = memberOf(part, name);
      return value && !isNull(value) && stringOf(value) !== '' ? printedOrHole(value) : undefined;
    };
    const [contentType, fileName, mergeType] = ['content_type', 'filename', 'merge_type'].map(field);
    const content = memberOf(part, 'content') ?? part;
    write(`--${BOUNDARY}\nContent-Type: `, part.at).copy(contentType ?? computed('text/plain', part.at));
    if (fileName) write(`\nContent-Disposition: attachment; filename="${fileName.value}"`, fileName);
    if (mergeType) write('\nX-Merge-Type: ', part.at).copy(mergeType);
    const body = printedOrHole(content);
    write('\n\n', part.at).copy(body);
    if (!body.value.endsWith('\n')) write('\n', body.slice(body.length));
    return { content, contentType };
  });
  if (open) write(`--${BOUNDARY}\nContent-Type: text/plain\n\n${holeFor(at).value}\n`, at);
  write(`--${BOUNDARY}--\n`, at);
  return { kind: 'string', at: output.build(), parts };
}
