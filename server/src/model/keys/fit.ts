/** Whether a value has a type that its shape allows. */
import { readingOf, type Reader } from '../../facts/keys/readers';
import type { Shape, ValueType } from '../../facts/keys/shape';
import { isToBeFilledIn, isWholeStandIn } from '../../syntax/template/stand-ins';
import type { Node, Scalar } from '../../syntax/yaml/nodes';
import { isUnknown } from '../../syntax/yaml/read';
import { numericValue, scalarType } from '../../syntax/yaml/scalar-types';

/** Nothing where a template decides, or where the value is left out. */
export function typeOf(node: Node, reader: Reader): ValueType | undefined {
  if (isPlaceholder(node)) return undefined;
  if (node.kind === 'mapping') return 'mapping';
  if (node.kind === 'sequence') return 'list';
  if (isUnknown(node) || (readingOf(reader).usesGoYaml && isReadDifferentlyByGo(node))) return undefined;
  const type = scalarType(node);
  if (type === 'null' || type === 'unknown') return undefined;
  if (type === 'timestamp') return 'string';
  return type === 'float' ? 'number' : type;
}

function isPlaceholder(node: Node): boolean {
  if (node.kind === 'scalar') return isWholeStandIn(node.value);
  return node.flow && isWholeStandIn(node.source.value.slice(node.start, node.end));
}

/** A template or some other tool decides the whole value. */
export function isUndecided(node: Node): boolean {
  return isUnknown(node) || isPlaceholder(node);
}

const TEMPLATE_NAME = /\.(?:te?mpl|tpl|template|in|example|sample)(?:\.ya?ml)?$/;

/** In a file that is named as a template, `sed` may replace any plain word, such as `join_token`. */
export function mayBeReplaced({ value, source }: Scalar): boolean {
  return isToBeFilledIn(value) || (TEMPLATE_NAME.test(source.file) && /^[A-Za-z]\w*$/.test(value));
}

/** Go's parser has no base 60, and more spellings of booleans and numbers than PyYAML. */
function isReadDifferentlyByGo({ style, value }: Scalar): boolean {
  return style === 'plain' && /^(?:[yYnN]|[\d:]+:\d+|0o[0-7]+|0\d*[89]\d*|[\d.]+[eE]\d+)$/.test(value);
}

export function fits(node: Node, { types, tolerated = [] }: Shape, reader: Reader): boolean {
  const type = typeOf(node, reader);
  if (type === undefined || types.length === 0 || types.includes(type) || tolerated.includes(type)) {
    return true;
  }
  if (type === 'integer') return types.includes('number');
  const isWhole = type === 'number' && node.kind === 'scalar' && Number.isInteger(numericValue(node.value));
  return isWhole && types.includes('integer');
}
