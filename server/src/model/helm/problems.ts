import type { Text } from '../../text/text';

/** A fault of a chart's template itself. `at` is in the template, though the cause may be in one that it includes. */
export type ChartProblem = { readonly at: Text } &
  /** `isCertain`: Helm meets it with the values that the chart ships, or with any. */
  (
    | {
        readonly kind: 'failure';
        readonly cause: string;
        /** The same for failures that have one mistake behind them, such as a lost file of helpers. */
        readonly mistake?: string | undefined;
        readonly isCertain: boolean;
        readonly inner?: Text | undefined;
      }
    /** `at` names a key that the values lack. `meant` is a key beside it that no template reads. */
    | { readonly kind: 'near-miss'; readonly meant: Text }
    /** `at` is a field of the root that is none of Helm's objects. */
    | { readonly kind: 'no-such-object'; readonly meant: string | undefined }
    /** `at` is the number, which puts the output beside `key` and not under it. */
    | { readonly kind: 'indent'; readonly key: Text; readonly wanted: number }
    /** `at` is the `-}}` that puts `glued` at the end of the line before. */
    | { readonly kind: 'glued-line'; readonly glued: Text }
    | { readonly kind: 'unformatted'; readonly isList: boolean }
    | { readonly kind: 'broken-yaml'; readonly value: Text | undefined; readonly isCertain: boolean }
  );
