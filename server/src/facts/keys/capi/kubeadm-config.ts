/**
 * The spec of a KubeadmConfig, with kubeadm's sections as differences from kubeadm's own v1beta3.
 * Source: Cluster API's CRDs of August 2026.
 */
import { textMap } from '../kubernetes';
import type { Keys, Shape } from '../shape';
import { absent, deprecated, each, flag, integer, list, object, revise, text, texts } from '../shape';
import {
  clusterV1beta3,
  componentArgumentLists,
  componentEnvironments,
  encryptionAlgorithm,
} from '../kubeadm/cluster';
import { initV1beta3, joinV1beta3 } from '../kubeadm/node';
import { argumentList, imagePullSerial, timeouts } from '../kubeadm/parts';
import { machineSetupKeys } from './machine-setup';
import { during } from '../cloud-config/stage';

export function kubeadmConfigSpecV1beta1(): Shape {
  return object(
    { ...machineSetupKeys(), ...during('final', kubeadmKeys()) },
    'What a machine does at first boot: files, disks and users, then the commands around kubeadm.',
  );
}

function kubeadmKeys(): Keys {
  const certificateKey = absent('Cluster API hands out the certificates itself; remove it.');
  return {
    clusterConfiguration: revise(clusterV1beta3(), {
      ...componentEnvironments(),
      encryptionAlgorithm: encryptionAlgorithm(),
      certificateValidityPeriodDays: integer('How many days ordinary certificates last.'),
      caCertificateValidityPeriodDays: integer('How many days the certificate authorities last.'),
      proxy: absent('To leave kube-proxy out, put `addon/kube-proxy` in `initConfiguration.skipPhases`.'),
    }),
    initConfiguration: revise(initV1beta3(), {
      'nodeRegistration.imagePullSerial': imagePullSerial(),
      certificateKey,
    }),
    joinConfiguration: revise(joinV1beta3(), {
      'nodeRegistration.imagePullSerial': imagePullSerial(),
      'controlPlane.certificateKey': certificateKey,
      'discovery.file.kubeConfig': discoveryKubeconfig(),
    }),
    verbosity: integer("kubeadm's log level. At 5 a failure comes with a stack trace."),
    useExperimentalRetryJoin: deprecated(
      flag('Joins control plane nodes through a script that retries each phase.'),
      'kubeadm retries by itself; remove it.',
    ),
  };
}

export function kubeadmConfigSpecV1beta2(): Shape {
  const typeKeysGone = each(
    ['apiVersion', 'kind'],
    absent("Cluster API chooses kubeadm's API version; remove it."),
  );
  const nodeChanges = {
    ...typeKeysGone,
    'nodeRegistration.kubeletExtraArgs': argumentList('the kubelet'),
    timeouts: timeouts('seconds'),
  };
  return revise(kubeadmConfigSpecV1beta1(), {
    ...under('clusterConfiguration', {
      ...typeKeysGone,
      ...componentArgumentLists(),
      networking: absent('Set `spec.clusterNetwork` of the Cluster.'),
      kubernetesVersion: absent('Set the `version` of the control plane or the machine.'),
      clusterName: absent("The Cluster's own name is used; remove it."),
      'apiServer.timeoutForControlPlane': absent(
        'Set `timeouts.controlPlaneComponentHealthCheckSeconds` in `initConfiguration` and `joinConfiguration`.',
      ),
    }),
    ...under('initConfiguration', {
      ...nodeChanges,
      'bootstrapTokens.ttl': absent('Set `ttlSeconds`.'),
      'bootstrapTokens.ttlSeconds': integer('How many seconds the token works.'),
    }),
    ...under('joinConfiguration', {
      ...nodeChanges,
      'discovery.timeout': absent('Set `timeouts.tlsBootstrapSeconds`.'),
    }),
    useExperimentalRetryJoin: absent('kubeadm retries by itself; remove it.'),
  });
}

function under(section: string, changes: Keys): Keys {
  return Object.fromEntries(Object.entries(changes).map(([path, shape]) => [`${section}.${path}`, shape]));
}

function discoveryKubeconfig(): Shape {
  const cluster = object({
    ...each(['server', 'tlsServerName', 'certificateAuthorityData', 'proxyURL'], text()),
    insecureSkipTLSVerify: flag(),
  });
  const exec = object({
    apiVersion: text(),
    command: text(),
    args: texts(),
    env: list(object({ name: text(), value: text() })),
    provideClusterInfo: flag(),
  });
  const user = object({ authProvider: object({ name: text(), config: textMap() }), exec });
  return object({ cluster, user }, 'A kubeconfig for Cluster API to write at `kubeConfigPath`.');
}
