import type { Rule } from '../rule';
import { autoModeProvisioner } from './auto-mode-provisioner';
import { immediateZonalBinding } from './immediate-zonal-binding';
import { lostFoundDataDir } from './lost-found-data-dir';
import { nodenameWaitForConsumer } from './nodename-wait-for-consumer';
import { rwoSharedDeployment } from './rwo-shared-deployment';
import { rwxOnBlock } from './rwx-on-block';
import { selectedNodeAnnotation } from './selected-node-annotation';
import { zoneNotOffered } from './zone-not-offered';

export const storageRules: readonly Rule[] = [
  autoModeProvisioner,
  immediateZonalBinding,
  lostFoundDataDir,
  nodenameWaitForConsumer,
  rwoSharedDeployment,
  rwxOnBlock,
  selectedNodeAnnotation,
  zoneNotOffered,
];
