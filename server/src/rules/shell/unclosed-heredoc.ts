import { replaceText } from '../../fix/change';
import {
  mayCutScriptsShort,
  overrunHereDocumentOf,
  wholeScriptsOf,
  type OverrunHereDocument,
} from '../../model/boot/query/scripts';
import type { Script } from '../../model/boot/step';
import { hasHole } from '../../text/holes';
import { lineStart } from '../../text/lines';
import type { Text } from '../../text/text';
import { nameOfScript } from '../../wording/scripts';
import type { Finding, Rule } from '../rule';

const FEEDS_SHELL = /^(?:.*[ /])?(?:(?:ba)?sh|ssh|su|chroot)(?:\s|$)/;

const example = (end: string): string =>
  `#cloud-config\nruncmd:\n  - |\n    cat > /etc/motd <<EOF\n      Welcome\n    ${end}\n  - touch /run/ready\n`;

export const unclosedHeredoc: Rule = {
  id: 'shell/unclosed-heredoc',
  severity: 'error',
  docs: {
    summary: 'A here-document does not end where it was meant to.',
    why:
      'Only a line that holds the delimiter and nothing else ends a here-document; `<<-` allows tabs before it, but ' +
      'no spaces. Otherwise the commands after it become its text. A YAML scalar without `|` joins its lines, so ' +
      'the delimiter never gets a line of its own. Two with one delimiter cannot be nested. A text that simply runs to the end of a script is not reported.',
    sources: ['https://www.shellcheck.net/wiki/SC1039', 'https://www.shellcheck.net/wiki/SC1044'],
    bad: example('  EOF'),
    good: example('EOF'),
  },
  yieldsTo: ['cloud-init/command-not-string', 'shell/command-cut-by-comment'],
  check: {
    *anyPlan(plan, { file }) {
      if (mayCutScriptsShort(file)) return;
      for (const script of wholeScriptsOf(plan)) {
        const document = overrunHereDocumentOf(script.syntax);
        if (!document || hasHole(document.delimiter)) continue;
        const { opener, body, intendedEnd } = document;
        const { text } = script.syntax;
        const start = lineStart(text.value, opener.offsetIn(text) ?? 0);
        const garbles = text.slice(start, (body.offsetIn(text) ?? start) + body.length);
        // A shell that is given the text lets the second one run to its end.
        if (document.nextWrite && FEEDS_SHELL.test(garbles.value)) continue;
        const finding = intendedEnd ? spacedEnd(document, intendedEnd) : missingEnd(document, script);
        if (finding) yield { ...finding, garbles };
      }
    },
  },
};

function spacedEnd({ opener, delimiter, body, isClosed }: OverrunHereDocument, end: Text): Finding {
  const isLast = body.value.trimEnd().endsWith(end.value.trimEnd()) && !isClosed;
  return {
    at: end.trim(),
    severity: isLast ? 'warning' : 'error',
    message: `With white space around it, ${delimiter} does not end the here-document, so ${isLast ? 'it becomes' : 'it and the commands after it become'} part of the text.`,
    help: `Put ${delimiter} alone at the start of its line.`,
    related: [{ at: opener, message: 'The here-document starts here.' }],
    fixes: () => [
      {
        title: `Remove the white space around ${delimiter}`,
        safe: false,
        changes: [replaceText(end, delimiter)],
      },
    ],
  };
}

function missingEnd(
  { opener, delimiter, body, nextWrite }: OverrunHereDocument,
  script: Script,
): Finding | undefined {
  const { text, error } = script.syntax;
  const mayBeClosed = body.value.split('\n').some((line) => hasHole(line.charAt(0)));
  if (mayBeClosed) return undefined;
  if (nextWrite) {
    return {
      at: opener,
      severity: error ? 'error' : 'warning',
      message: `The next ${delimiter} ends this here-document, though it belongs to a second one that starts in its text.`,
      help: 'End this one before the second starts. If that is meant as text, give it another delimiter.',
      related: [{ at: nextWrite.trim(), message: 'The second one starts here.' }],
    };
  }
  const rest = text.value.slice((opener.offsetIn(text) ?? 0) + opener.length);
  if (!(error || script.list || rest.includes(delimiter))) return undefined;
  return {
    at: opener,
    severity: error || rest.includes(delimiter) ? 'error' : 'warning',
    message: `No line holds only ${delimiter}, so this here-document takes the rest of ${nameOfScript(script)} as its text.`,
    help: `End it with ${delimiter} on a line of its own. In YAML, keep the lines with "|".`,
  };
}
