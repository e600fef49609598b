import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { RULES } from '../../server/src/rules/index';
import { LineIndex } from '../../server/src/text/lines';
import { assertFixesDoNoHarm, changedLines } from '../support/fix-checks';
import { readFixtures, type Case } from '../support/fixtures';
import { applyFix, lintFiles, mapFiles, ROOT, type Files } from '../support/memory';

const fixtures = readFixtures();

describe('fixtures', () => {
  for (const { topic, cases } of fixtures) {
    describe(topic, () => {
      for (const fixture of cases) {
        it(fixture.name, () => {
          check(fixture, fixture.files, topic);
          check(
            fixture,
            mapFiles(fixture.files, (content) => content.replaceAll('\n', '\r\n')),
            topic,
          );
        });
      }
    });
  }

  it('cover every rule', () => {
    const untested = RULES.filter(({ id }) => !fixtures.some(({ topic }) => topic === id));
    assert.deepEqual(
      untested.map(({ id }) => id),
      [],
    );
  });
});

/** A case marks every error and warning, and every info of the rules that it is about. */
function check(fixture: Case, files: Files, topic: string) {
  const about = new Set([topic, ...fixture.marks.map(({ rule }) => rule)]);
  const problems = lintFiles(files);
  const relevant = problems.filter(({ rule, severity }) => severity !== 'info' || about.has(rule));
  const found = relevant.map((problem) => markOf(problem, files));
  const describe = ({ path, line, column, width, severity, rule }) =>
    `${path}:${line}:${column}+${width} ${severity} ${rule}`;
  assert.deepEqual(found.map(describe).sort(), fixture.marks.map(describe).sort());
  for (const mark of fixture.marks) {
    const messages = found
      .filter((other) => describe(other) === describe(mark))
      .map(({ message }) => message);
    assert.ok(
      messages.some((message) => message.includes(mark.message)),
      `"${messages[0]}" lacks "${mark.message}"`,
    );
  }

  const isRuleTopic = RULES.some(({ id }) => id === topic);
  const offered = relevant
    .filter(({ rule }) => !isRuleTopic || rule === topic)
    .flatMap((problem) => problem.fixes());
  if (fixture.unfixable) assert.deepEqual(offered, []);
  for (const expected of fixture.fixes) {
    const fix = offered[expected.number - 1];
    assert.ok(fix, `fix ${expected.number} is not offered`);
    assert.deepEqual(changedLines(files, applyFix(files, fix)), expected.diff);
    assert.equal(fix.safe, expected.safe, `safety of "${fix.title}"`);
    assert.ok(fix.title.includes(expected.title), `"${fix.title}" lacks "${expected.title}"`);
  }
  assertFixesDoNoHarm(files, problems);
}

/** Carets cover the first line of a range. */
function markOf({ span, severity, rule, message }, files: Files) {
  const path = posix.relative(ROOT, span.file);
  const { line, column } = new LineIndex(files[path]).position(span.start);
  const [firstLine] = files[path].slice(span.start, span.end).split(/\r?\n/);
  return { path, line, column, width: Math.max(firstLine.length, 1), severity, rule, message };
}
