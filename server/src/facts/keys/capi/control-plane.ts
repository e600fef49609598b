/** The spec of a KubeadmControlPlane and of its template. Source: Cluster API's CRDs of August 2026. */
import { duration, taintKeys, templateMetadata } from '../kubernetes';
import type { Keys, Shape } from '../shape';
import { absent, choice, each, either, integer, list, object, revise, text } from '../shape';
import { kubeadmConfigSpecV1beta1, kubeadmConfigSpecV1beta2 } from './kubeadm-config';

const SET_BY_TOPOLOGY = absent(
  "A template leaves this to the ClusterClass and the Cluster's topology; remove it.",
);
const MACHINE_TEMPLATE = "The provider's machine template, which decides the image and the size.";

export function controlPlaneV1beta1(): Shape {
  const reference = ['apiVersion', 'kind', 'name', 'namespace', 'fieldPath', 'resourceVersion', 'uid'];
  return object(
    {
      replicas: integer('How many control plane machines there are. With local etcd it must be odd.'),
      version: text(
        'The Kubernetes version, such as `v1.34.0`. Changing it replaces the machines one by one.',
      ),
      kubeadmConfigSpec: kubeadmConfigSpecV1beta1(),
      machineTemplate: object(
        {
          metadata: templateMetadata('Labels and annotations for each machine.'),
          infrastructureRef: object(each(reference, text()), MACHINE_TEMPLATE),
          nodeDrainTimeout: duration('How long a node may take to drain before it is deleted anyway.'),
          nodeVolumeDetachTimeout: duration("How long to wait for a node's volumes to detach."),
          nodeDeletionTimeout: duration('How long to keep trying to delete the Node object.'),
          ...machineKeys(),
        },
        'What each control plane machine is made from.',
      ),
      machineNamingStrategy: machineNaming(),
      rolloutAfter: rolloutAfter(),
      rolloutBefore: rolloutBefore(),
      rolloutStrategy: rolloutStrategy(),
      remediationStrategy: remediation({
        retryPeriod: duration('How long to wait between two attempts.'),
        minHealthyPeriod: duration('How long a replacement must stay healthy for the count to start afresh.'),
      }),
    },
    'The control plane machines of one cluster, and how they boot.',
  );
}

export function controlPlaneV1beta2(): Shape {
  const deletion = object(
    {
      nodeDrainTimeoutSeconds: integer('Seconds that a node may take to drain before it is deleted anyway.'),
      nodeVolumeDetachTimeoutSeconds: integer("Seconds to wait for a node's volumes to detach."),
      nodeDeletionTimeoutSeconds: integer('Seconds to keep trying to delete the Node object.'),
    },
    'How long each step of removing a machine may take.',
  );
  const infrastructureRef = object(
    {
      apiGroup: text(),
      kind: text(),
      name: text(),
      apiVersion: absent('Set `apiGroup`, without the version.'),
    },
    MACHINE_TEMPLATE,
  );
  return revise(controlPlaneV1beta1(), {
    kubeadmConfigSpec: kubeadmConfigSpecV1beta2(),
    'machineTemplate.spec': object(
      { infrastructureRef, deletion, ...machineKeys() },
      'The spec of each machine.',
    ),
    ...each(
      ['machineTemplate.infrastructureRef', 'machineTemplate.readinessGates', 'machineTemplate.taints'],
      absent('Move it under `machineTemplate.spec`.'),
    ),
    ...each(
      [
        'machineTemplate.nodeDrainTimeout',
        'machineTemplate.nodeVolumeDetachTimeout',
        'machineTemplate.nodeDeletionTimeout',
      ],
      absent('Set it in seconds under `machineTemplate.spec.deletion`.'),
    ),
    machineNaming: machineNaming(),
    machineNamingStrategy: absent('Set `machineNaming`.'),
    rollout: object(
      { after: rolloutAfter(), before: rolloutBefore(), strategy: rolloutStrategy() },
      'When and how the machines are replaced.',
    ),
    rolloutAfter: absent('Set `rollout.after`.'),
    rolloutBefore: absent('Set `rollout.before`.'),
    rolloutStrategy: absent('Set `rollout.strategy`.'),
    remediation: remediation({
      retryPeriodSeconds: integer('Seconds to wait between two attempts.'),
      minHealthyPeriodSeconds: integer(
        'Seconds that a replacement must stay healthy for the count to start afresh.',
      ),
    }),
    remediationStrategy: absent('Set `remediation`, with its periods in seconds.'),
  });
}

export function controlPlaneTemplateV1beta1(): Shape {
  const paths = [
    'replicas',
    'version',
    'machineTemplate.infrastructureRef',
    'machineTemplate.readinessGates',
  ];
  return revise(controlPlaneV1beta1(), each(paths, SET_BY_TOPOLOGY));
}

export function controlPlaneTemplateV1beta2(): Shape {
  const paths = [
    'replicas',
    'version',
    'machineTemplate.infrastructureRef',
    'machineTemplate.spec.infrastructureRef',
    'machineTemplate.spec.readinessGates',
  ];
  return revise(controlPlaneV1beta2(), each(paths, SET_BY_TOPOLOGY));
}

function machineKeys(): Keys {
  const propagation = choice(
    ['Always', 'OnInitialization'],
    'Whether the taint is kept on the node or set just once.',
  );
  return {
    readinessGates: list(
      object({ conditionType: text(), polarity: choice(['Positive', 'Negative']) }),
      'Further conditions that must hold before a machine counts as ready.',
    ),
    taints: list(object({ ...taintKeys(), propagation }), 'Taints that Cluster API puts on each node.'),
  };
}

function machineNaming(): Shape {
  return object(
    { template: text('A Go template that must contain `{{ .random }}`.') },
    'How machines are named.',
  );
}

const rolloutAfter = (): Shape => text('A time after which every older machine is replaced.');

function rolloutBefore(): Shape {
  return object(
    { certificatesExpiryDays: integer() },
    'Replaces a machine this many days before its certificates expire.',
  );
}

function rolloutStrategy(): Shape {
  const maxSurge = either([integer(), text()], '1 adds the new machine first; 0 removes the old one first.');
  return object(
    { type: choice(['RollingUpdate']), rollingUpdate: object({ maxSurge }) },
    'The order in which machines are replaced.',
  );
}

function remediation(periods: Keys): Shape {
  return object(
    { maxRetry: integer('How many replacements may fail in a row. Unset, there is no limit.'), ...periods },
    'How often unhealthy machines are replaced.',
  );
}
