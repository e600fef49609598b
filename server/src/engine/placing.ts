import { combine, type Fix } from '../fix/change';
import { placeGuarded } from '../fix/guard';
import { decodedLine, decodedOffset } from '../text/decoded';
import type { SourceEdit } from '../text/edits';
import type { Span, Text } from '../text/text';
import type { Finding, Rule } from '../rules/rule';
import { lazy } from '../util/lazy';
import { redactorFor } from '../wording/secrets';
import type { PlacedFinding } from './report';

const LONGEST_DECODED = 120;

export interface PlacedFix {
  readonly title: string;
  readonly safe: boolean;
  /** It never runs unattended. */
  readonly manual: boolean;
  /** In order of file and position. They may be in other files than the finding. */
  readonly edits: readonly SourceEdit[];
}

/** Its fixes keep the file's whole model in memory, so it does not outlive a `FileAnalysis`. */
export interface FixableFinding extends PlacedFinding {
  readonly garbles?: Span | undefined;
  /** Best first. */
  fixes(): readonly PlacedFix[];
}

/** All that a rule says passes through here, and loses its secrets. */
export function placeFinding(
  rule: Pick<Rule, 'id' | 'severity'>,
  finding: Finding,
  span = finding.at.span(),
): FixableFinding {
  const { at, related = [] } = finding;
  const shown = redactorFor([at, ...related.map((other) => other.at)]);
  return {
    rule: rule.id,
    severity: finding.severity ?? rule.severity,
    // The title of an object that has no name may start the sentence.
    message: shown(finding.message).replace(/^the /, 'The '),
    help: shown(finding.help),
    span,
    decodedAt: decodedOffset(at),
    // All of encoded content has one span, and a template's other branches may leave the text sound.
    garbles: finding.garbles && !at.isEncoded() && at.branch() === '' ? finding.garbles.span() : undefined,
    related: [
      ...decodedNote(at, span),
      ...related.map((other) => ({ span: other.at.span(), message: shown(other.message) })),
    ],
    fixes: lazy(
      () =>
        finding
          .fixes?.()
          .filter((fix) => reaches(fix, finding))
          .flatMap((fix) => placeFix({ ...fix, title: shown(fix.title) })) ?? [],
    ),
  };
}

/** The file shows only the encoded form. */
function decodedNote(at: Text, span: Span): PlacedFinding['related'] {
  const decoded = decodedLine(at);
  if (!decoded) return [];
  const line = redactorFor([at, decoded.line])(decoded.line.value.trim());
  const quoted = line.length > LONGEST_DECODED ? `${line.slice(0, LONGEST_DECODED)}…` : line;
  return [{ span, message: `Line ${decoded.number}, decoded: ${quoted}` }];
}

/** A fix in an optional section of a template would leave the other renderings broken. */
function reaches({ changes }: Fix, { at }: Finding): boolean {
  return changes.flat().every((edit) => edit?.section === undefined || at.branch().startsWith(edit.section));
}

export function withoutFixes({
  rule,
  severity,
  message,
  help,
  span,
  decodedAt,
  related,
}: FixableFinding): PlacedFinding {
  return { rule, severity, message, help, span, decodedAt, related };
}

export function byPosition(a: PlacedFinding, b: PlacedFinding): number {
  return a.span.start - b.span.start || a.rule.localeCompare(b.rule);
}

/** None if it cannot be placed. */
export function placeFix({ title, safe, manual = false, changes }: Fix): PlacedFix[] {
  const change = combine(changes);
  const edits = change && placeGuarded(change)?.filter(({ start, end, text }) => start < end || text !== '');
  return edits && edits.length > 0 ? [{ title, safe, manual, edits }] : [];
}
