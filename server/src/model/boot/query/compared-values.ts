/** The values that a boot compares with others before it uses them. */
import type { Text } from '../../../text/text';
import { memoize } from '../../../util/lazy';
import { TESTS } from '../commands/probes';
import type { BootPlan } from '../plan';
import type { Command } from '../step';

const COMPARISON = /^(?:==?|!=|=~)$/;

/** For a value that a template printed in several places: one of them is an operand of such a test. */
export function isCompared(plan: BootPlan, value: Text): boolean {
  const { file, start, end } = value.span();
  return operandsOf(plan).some(
    (operand) => operand.file === file && operand.start === start && operand.end === end,
  );
}

const operandsOf = memoize(({ commands }: BootPlan) =>
  commands
    .filter(({ command }) => comparesValues(command))
    .flatMap(({ command }) => command.args.map(({ text }) => text.span())),
);

/** A comparison with "" only asks whether a value is set. */
function comparesValues({ name = '', args }: Command): boolean {
  return (
    TESTS.has(name) &&
    args.some(({ value }) => COMPARISON.test(value)) &&
    args.every(({ value }) => value !== '')
  );
}
