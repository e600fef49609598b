/** The values that a boot compares with others before it uses them. */
import type { Text } from '../../../text/text';
import { memoize } from '../../../util/lazy';
import type { BootPlan } from '../plan';

const TESTS = ['[', '[[', 'test'];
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
    .filter(
      ({ command: { name = '', args } }) =>
        TESTS.includes(name) && args.some(({ value }) => COMPARISON.test(value)),
    )
    .filter(({ command }) => command.args.every(({ value }) => value !== ''))
    .flatMap(({ command }) => command.args.map(({ text }) => text.span())),
);
