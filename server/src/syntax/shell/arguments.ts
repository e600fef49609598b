import { hasHole, knownPrefix } from '../../text/holes';
import type { Text } from '../../text/text';
import type { Word } from './types';

export interface Option {
  /** With its dashes. A cluster such as `-qy` gives `-q` and `-y`. */
  readonly name: string;
  readonly value: Text | undefined;
  readonly word: Word;
}

/** A command's arguments, split in the way of getopt. */
export class Arguments {
  readonly options: Option[] = [];
  readonly operands: Word[] = [];

  /**
   * @param valued the options that take a value without `=`
   * @param stopsAtOperand for programs such as `sudo`, where the rest is another command's
   */
  constructor(words: readonly Word[], valued: readonly string[] = [], stopsAtOperand = false) {
    let optionsEnded = false;
    for (let index = 0; index < words.length; index++) {
      const word = words[index] as Word;
      if (optionsEnded || !/^-./.test(word.value)) {
        this.operands.push(word);
        optionsEnded ||= stopsAtOperand;
      } else if (word.value === '--') {
        optionsEnded = true;
      } else if (this.readOption(word, words[index + 1], valued)) {
        index++;
      }
    }
  }

  has(...names: readonly string[]): boolean {
    return this.find(...names) !== undefined;
  }

  /** The last one given, which is the one that counts. */
  find(...names: readonly string[]): Option | undefined {
    return this.options.findLast((option) => names.includes(option.name));
  }

  values(...names: readonly string[]): Text[] {
    return this.options.flatMap((option) =>
      names.includes(option.name) && option.value ? [option.value] : [],
    );
  }

  /** A variable or a template expression stands where it may bring options that we cannot see. */
  get mayHideOptions(): boolean {
    return (
      this.operands.some((operand) => hasHole(operand.value) && knownPrefix(operand.value) === '') ||
      this.options.some((option) => hasHole(option.name))
    );
  }

  /** Returns whether `next` was taken as the option's value. */
  private readOption(word: Word, next: Word | undefined, valued: readonly string[]): boolean {
    const { value } = word;
    if (value.startsWith('--')) {
      const equals = value.indexOf('=');
      const takesNext = equals < 0 && valued.includes(value);
      if (equals < 0) this.options.push({ name: value, value: takesNext ? next?.text : undefined, word });
      else this.options.push({ name: value.slice(0, equals), value: word.text.slice(equals + 1), word });
      return takesNext;
    }
    for (let at = 1; at < value.length; at++) {
      const name = `-${value.charAt(at)}`;
      if (valued.includes(name) || value[at + 1] === '=') {
        const attached = at + 1 < value.length;
        const start = value[at + 1] === '=' ? at + 2 : at + 1;
        this.options.push({ name, value: attached ? word.text.slice(start) : next?.text, word });
        return !attached;
      }
      this.options.push({ name, value: undefined, word });
    }
    return false;
  }
}
