import { setFlagsFromString } from 'node:v8';

/**
 * V8's defaults suit a program that keeps what it builds. The server builds a file's whole model at each key
 * and drops it at the next. An engine that lacks one of these flags ignores it.
 */
export function tuneRuntime(): void {
  // Without this, the first dozens of edits run in the interpreter.
  setFlagsFromString('--always-sparkplug');
  // Dropped models are collected when the heap has doubled, not when it is four times as large.
  setFlagsFromString('--heap-growing-percent=100');
}
