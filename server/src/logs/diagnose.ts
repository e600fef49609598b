import { describeCause, describeSymptom } from './describe';
import { detect, isDirect, type Detection } from './detect';
import { evidenceOf, valuesOf } from './evidence';
import type { Cause, Explanation } from './explanation';
import { noiseOf } from './harmless';
import { passagesOf, type Log } from './input';
import { Observations } from './observations';
import { consequencesOf, rank } from './rank';
import type { NextLog, Values } from './signature';
import { BRING_UP_CONTEXT, FATAL_ERRORS, SUCCESSES } from './signatures/outcomes';
import { CLOUD_INIT_OUTPUT, KUBELET_JOURNAL } from './signatures/shared';
import { fillCommand } from './wording';

/** Explains the logs of one incident. */
export function explain(logs: readonly Log[]): Explanation {
  const inputs = logs.map(passagesOf);
  const observations = new Observations(inputs.flatMap(({ passages }) => passages));
  const { detections, retries } = detect(observations);
  const inLogOrder = detections.toSorted((a, b) => firstPosition(a) - firstPosition(b));
  const causes = rank(inLogOrder.filter(({ signature }) => signature.role === 'cause'));
  const symptoms = rank(inLogOrder.filter(({ signature }) => signature.role === 'symptom'));
  const [cause = null, ...otherCauses] = causes.flatMap((one) => asCause(one, symptoms));
  const lead = causes[0] ?? symptoms[0];
  const { verdict, summary, evidence, nextLog } = lead ? failure(lead) : outcome(observations);
  return {
    version: 1,
    verdict,
    summary,
    cause,
    otherCauses,
    symptoms: symptoms.map((symptom) => describeSymptom(symptom, valuesOf(symptom.sightings))),
    chain: chainOf([...causes, ...symptoms]),
    nextLog: nextLog
      ? { ...nextLog, command: fillCommand(nextLog.command, valuesOf(lead?.sightings ?? [])) }
      : null,
    evidence,
    noise: noiseOf(observations, detections, retries),
    logs: inputs.map(({ read }) => read),
  };
}

function firstPosition({ sightings }: Detection): number {
  return Math.min(...sightings.filter(isDirect).map(({ first }) => first.position));
}

function asCause({ signature, sightings }: Detection, symptoms: readonly Detection[]): Cause[] {
  if (signature.role !== 'cause') return [];
  const consequences = consequencesOf(signature.id);
  const itsSymptoms = symptoms.filter((symptom) => consequences.has(symptom.signature.id));
  return [describeCause(signature, sightings, { ...affectedObjects(itsSymptoms), ...valuesOf(sightings) })];
}

/** A symptom often names the claim or pod that its cause does not. With several, we cannot tell which. */
function affectedObjects(symptoms: readonly Detection[]): Values {
  const named = symptoms.flatMap(({ sightings }) => sightings).map((sighting) => valuesOf([sighting]));
  const objects: Record<string, string> = {};
  for (const kind of ['claim', 'pod']) {
    const [name, another] = new Set(named.flatMap((values) => values[kind] ?? []));
    if (name !== undefined && another === undefined) objects[kind] = name;
  }
  return objects;
}

function chainOf(ranked: readonly Detection[]): string[] {
  const root = ranked[0]?.signature;
  if (root?.role !== 'cause') return [];
  const consequences = consequencesOf(root.id);
  return [root.id, ...ranked.map(({ signature }) => signature.id).filter((id) => consequences.has(id))];
}

interface Conclusion extends Pick<Explanation, 'verdict' | 'summary' | 'evidence'> {
  readonly nextLog?: NextLog | undefined;
}

function failure({ signature }: Detection): Conclusion {
  const { nextLog } = signature;
  if (signature.role === 'cause') {
    return { verdict: 'cause', summary: `${signature.title}.`, evidence: [], nextLog };
  }
  const summary =
    'The log shows that something failed, but not why: these are symptoms, and their cause is not in it.';
  return { verdict: 'symptoms', summary, evidence: [], nextLog };
}

function outcome(observations: Observations): Conclusion {
  const successes = observations.of(SUCCESSES);
  const errors = observations.of(FATAL_ERRORS);
  if (successes.length === 0 && !observations.has(BRING_UP_CONTEXT)) {
    const summary =
      'Nothing in this text looks like a known failure of cloud-init, kubeadm, the kubelet or Karpenter.';
    return { verdict: 'unrelated', summary, evidence: [], nextLog: CLOUD_INIT_OUTPUT };
  }
  if (successes.length > 0 && errors.length === 0) {
    const summary = 'The log reports success, and shows no failure that Bringup knows.';
    return { verdict: 'healthy', summary, evidence: evidenceOf(successes) };
  }
  return {
    verdict: 'inconclusive',
    summary:
      errors.length > 0
        ? 'The log has errors, but none that Bringup knows. Start with the first.'
        : 'The log shows no failure that Bringup knows, and no success either.',
    evidence: evidenceOf(errors),
    nextLog: observations.has(['cloud-init']) ? KUBELET_JOURNAL : CLOUD_INIT_OUTPUT,
  };
}
