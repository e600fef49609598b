import type { Text } from '../../text/text';

/** The header of a release, the end of any resource, or a chart. */
const RELEASE_LINE = /^(?:(resource "helm_release")|\}|[ \t]+chart[ \t]*=[ \t]*"([^"\n]*)")/gm;

/** The `chart` of each `helm_release`. In formatted code, a resource ends at the first brace in the margin. */
export function helmReleaseCharts(text: Text): Text[] {
  const charts: Text[] = [];
  let isInRelease = false;
  for (const match of text.value.matchAll(RELEASE_LINE)) {
    const [whole, header, chart] = match;
    const end = match.index + whole.length - '"'.length;
    if (chart === undefined) isInRelease = header !== undefined;
    else if (isInRelease) charts.push(text.slice(end - chart.length, end));
  }
  return charts;
}
