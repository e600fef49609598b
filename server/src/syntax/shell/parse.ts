import { parse } from 'unbash';
import type { Text } from '../../text/text';
import { findBashisms } from './bashisms';
import { Lowering, TOP_LEVEL } from './lowering';
import type { ShellScript, SimpleCommand } from './types';

/** Never throws. After an error, the commands are those that could be recovered. */
export function parseShell(text: Text): ShellScript {
  const lowering = new Lowering(text);
  const { commands, functions } = lowering;
  try {
    const script = parse(text.value);
    lowering.statements(script.commands, TOP_LEVEL);
    // Found now, so that the parser's tree need not be kept.
    const bashisms = findBashisms(text, script);
    return { text, commands, functions, errorAt: script.errors?.[0]?.pos, bashisms };
  } catch (error) {
    // Thousands of terms in one arithmetic expression exhaust the stack.
    if (!(error instanceof RangeError)) throw error;
    return { text, commands, functions, errorAt: 0, bashisms: [] };
  }
}

/** With the bodies of its functions, called or not. */
export function allCommands({ commands, functions }: ShellScript): SimpleCommand[] {
  return [...commands, ...[...functions.values()].flat()];
}
