import { firstOfEach } from '../../util/collections';
import { storageChart } from '../examples/chart';
import type { Rule } from '../rule';

export const cannotRender: Rule = {
  id: 'helm/cannot-render',
  severity: 'error',
  docs: {
    summary: 'Helm fails on the template.',
    why:
      'One template that fails stops the whole release. The rule finds broken syntax, a function, variable or ' +
      'named template that does not exist, wrong arguments, `.Values` inside a `with` or `range`, and a key read ' +
      'from a mapping that the values lack. It is an error if the chart fails as shipped whatever is passed, and ' +
      'otherwise a warning. A file gets one finding for each cause. It is silent on `required` and `fail`, on keys that any values file, the schema or ' +
      "the README names, also a parent chart's, on a dependency's values, and on named templates that another chart may define.",
    sources: ['https://helm.sh/docs/chart_template_guide/debugging/'],
    bad: storageChart('policy: Retain', 'reclaimPolicy: {{ .Values.policy | qoute }}'),
    good: storageChart('policy: Retain', 'reclaimPolicy: {{ .Values.policy | quote }}'),
  },
  check: {
    *file({ chartProblems = [] }) {
      const failures = chartProblems
        .filter((problem) => problem.kind === 'failure')
        .sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
      const distinct = firstOfEach(failures, ({ mistake, cause }) => mistake ?? cause);
      for (const { at, cause, isCertain, inner } of distinct) {
        yield {
          at,
          severity: isCertain ? 'error' : 'warning',
          message: `Helm ${isCertain ? 'cannot' : 'may fail to'} render the chart: ${cause}.`,
          help: 'Correct the template, or the value that it reads. `helm template` shows whether it renders.',
          related: inner ? [{ at: inner, message: 'It fails here.' }] : [],
        };
      }
    },
  },
};
