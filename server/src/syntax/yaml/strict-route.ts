import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { LIMITS } from '../../facts/limits';
import type { Text } from '../../text/text';
import { blockScalarExtent } from './block-scalars';
import type { ScalarStyle, YamlDocument } from './nodes';
import { LimitReached, TreeBuilder, type AliasUse, type Properties } from './tree-builder';

const STYLES: Record<ScalarEvent['style'], ScalarStyle> = {
  [SCALAR_STYLE.PLAIN]: 'plain',
  [SCALAR_STYLE.SINGLE_QUOTED]: 'single',
  [SCALAR_STYLE.DOUBLE_QUOTED]: 'double',
  [SCALAR_STYLE.LITERAL_BLOCK]: 'literal',
  [SCALAR_STYLE.FOLDED_BLOCK]: 'folded',
};

/** The fast route, for one well-formed document. Returns nothing for any other text. */
export function parseStrictly(
  source: Text,
  aliasUse: AliasUse,
): Pick<YamlDocument, 'root' | 'error'> | undefined {
  const events = eventsOf(source.value);
  if (!events) return undefined;
  const builder = new TreeBuilder(source, aliasUse);
  for (const event of events) {
    if (builder.root) break;
    if (event.type === EVENT_ID.SCALAR) {
      addScalar(builder, source.value, event);
    } else if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      const kind = event.type === EVENT_ID.MAPPING ? 'mapping' : 'sequence';
      builder.open(
        kind,
        event.style === COLLECTION_STYLE.FLOW,
        event.start,
        propertiesOf(source.value, event),
      );
    } else if (event.type === EVENT_ID.ALIAS) {
      const name = source.value.slice(event.anchorStart, event.anchorEnd);
      builder.alias(name, { start: event.anchorStart - 1, end: event.anchorEnd });
    } else if (event.type === EVENT_ID.POP) {
      builder.close();
    }
  }
  return { root: builder.root, error: builder.error };
}

function eventsOf(source: string): Event[] | undefined {
  try {
    // js-yaml also counts scalars as levels; the builder applies the exact limit.
    return parseEvents(source, { maxDepth: LIMITS.nesting + 10 });
  } catch (error) {
    const { reason, mark } = error as { reason?: string; mark?: { position: number } };
    if (reason?.includes('maxDepth')) throw new LimitReached('nesting', mark?.position ?? 0);
    return undefined;
  }
}

function addScalar(builder: TreeBuilder, source: string, event: ScalarEvent): void {
  const properties = propertiesOf(source, event);
  const { valueStart, valueEnd } = event;
  if (valueStart < 0) return builder.empty(properties);
  const style = STYLES[event.style];
  const value = getScalarValue(source, event);
  if (style === 'literal' || style === 'folded') {
    const extent = blockScalarExtent(source, builder.position, valueStart, valueEnd);
    return builder.scalar({ style, value, start: extent.start, end: extent.end }, properties);
  }
  const quote = style === 'plain' ? 0 : 1;
  builder.scalar({ style, value, start: valueStart - quote, end: valueEnd + quote }, properties);
}

const NO_PROPERTIES: Properties = {};

function propertiesOf(source: string, event: ScalarEvent | MappingEvent | SequenceEvent): Properties {
  const { anchorStart, anchorEnd, tagStart, tagEnd } = event;
  if (anchorStart < 0 && tagStart < 0) return NO_PROPERTIES;
  return {
    anchor: anchorStart < 0 ? undefined : source.slice(anchorStart, anchorEnd),
    tag: tagStart < 0 ? undefined : source.slice(tagStart, tagEnd),
    start: Math.min(anchorStart < 0 ? Infinity : anchorStart - 1, tagStart < 0 ? Infinity : tagStart),
  };
}
