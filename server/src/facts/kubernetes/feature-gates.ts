/**
 * Feature gates by the first minor version that rejects them. Not exhaustive.
 * Source: the history of gardener/gardener `pkg/utils/validation/features/featuregates.go`, checked in part against
 * Kubernetes' "Feature Gates (removed)" page. Where they differ, the later version is used.
 */
const REMOVED_IN: Readonly<Record<number, string>> = {
  24: `NamespaceDefaultLabelName SetHostnameAsFQDN StreamingProxyRedirects ValidateProxyRedirects
    WarningHeaders`,
  25: `CSIServiceAccountToken EndpointSlice EndpointSliceNodeName EndpointSliceProxying
    GenericEphemeralVolume HugePageStorageMediumSize ImmutableEphemeralVolumes
    IngressClassNamespacedParams RuntimeClass SelectorIndex StorageObjectInUseProtection
    TTLAfterFinished VolumeSubpath WindowsEndpointSliceProxying`,
  26: `CSIMigrationOpenStack CSIVolumeFSGroupPolicy CSRDuration ConfigurableFSGroupPolicy
    DefaultPodTopologySpread DynamicKubeletConfig IndexedJob NonPreemptingPriority
    PodAffinityNamespaceSelector PodDisruptionBudget PodOverhead PreferNominatedNode
    ServiceLBNodePortControl ServiceLoadBalancerClass SuspendJob`,
  27: `CSIInlineVolume CSIMigration CSIMigrationAWS CSIMigrationAzureDisk ControllerManagerLeaderMigration
    DaemonSetUpdateSurge EphemeralContainers ExpandCSIVolumes ExpandInUsePersistentVolumes
    ExpandPersistentVolumes IPv6DualStack IdentifyPodOS LocalStorageCapacityIsolation
    NetworkPolicyEndPort StatefulSetMinReadySeconds`,
  28: `AdvancedAuditing CSIMigrationGCE CSIStorageCapacity DelegateFSGroupToCSIDriver DevicePlugins
    DisableAcceleratorUsageMetrics DryRun EndpointSliceTerminatingCondition KubeletCredentialProviders
    MixedProtocolLBService NetworkPolicyStatus PodHasNetworkCondition PodSecurity
    ServiceIPStaticSubrange ServiceInternalTrafficPolicy UserNamespacesStatelessPodsSupport
    WindowsHostProcessContainers`,
  29: `CSIMigrationvSphere CronJobTimeZone DownwardAPIHugePages GRPCContainerProbe
    JobMutableNodeSchedulingDirectives JobTrackingWithFinalizers
    LegacyServiceAccountTokenNoAutoGeneration MultiCIDRRangeAllocator OpenAPIV3
    ProbeTerminationGracePeriod RetroactiveDefaultStorageClass SeccompDefault TopologyManager`,
  30: `APISelfSubjectReview CSIMigrationAzureFile ExpandedDNSConfig ExperimentalHostUserNamespaceDefaulting
    IPTablesOwnershipCleanup KubeletPodResources KubeletPodResourcesGetAllocatable
    LegacyServiceAccountTokenTracking MinimizeIPTablesRestore ProxyTerminatingEndpoints RemoveSelfLink
    SecurityContextDeny`,
  31: `APIPriorityAndFairness CSIMigrationRBD CSINodeExpandSecret ConsistentHTTPGetHandlers
    CustomResourceValidationExpressions DefaultHostNetworkHostPortsInPodTemplates
    InTreePluginAWSUnregister InTreePluginAzureDiskUnregister InTreePluginAzureFileUnregister
    InTreePluginGCEUnregister InTreePluginOpenStackUnregister InTreePluginRBDUnregister
    InTreePluginvSphereUnregister JobReadyPods ReadWriteOncePod ServiceNodePortStaticSubrange
    SkipReadOnlyValidationGCE`,
  32: `CloudDualStackNodeIPs DRAControlPlaneController HPAContainerMetrics KMSv2 KMSv2KDF
    LegacyServiceAccountTokenCleanUp MinDomainsInPodTopologySpread NewVolumeManagerReconstruction
    NodeOutOfServiceVolumeDetach PodHostIPs ServerSideApply ServerSideFieldValidation
    StableLoadBalancerNodeSet ValidatingAdmissionPolicy ZeroLimitedNominalConcurrencyShares`,
  33: `APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint AppArmor AppArmorFields
    CPUManager DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption
    JobPodFailurePolicy KubeProxyDrainingTerminatingNodes PDBUnhealthyPodEvictionPolicy
    PersistentVolumeLastPhaseTransitionTime RemainingItemCount VolumeCapacityPriority WatchBookmark`,
  34: `DevicePluginCDIDevices ElasticIndexedJob LegacySidecarContainers PodDisruptionConditions
    StatefulSetStartOrdinal`,
  35: `AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode
    PodIndexLabel ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC
    StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards`,
  36: `CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus
    InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution
    StructuredAuthorizationConfiguration TopologyAwareHints WatchFromStorageWithoutResourceVersion`,
};

/** Later rows have only the first of the two sources. */
export const LAST_CONFIRMED_REMOVAL = 34;

export const REMOVED_GATES: ReadonlyMap<string, number> = new Map(
  Object.entries(REMOVED_IN).flatMap(([minor, names]) =>
    names.split(/\s+/).map((name) => [name, Number(minor)] as const),
  ),
);

/** Gates that were kubeadm's own, by a minor version that is known to reject them. */
export const FORMER_KUBEADM_GATES: ReadonlyMap<string, number> = new Map([
  // https://github.com/kubernetes/kubernetes/pull/106648
  ['IPv6DualStack', 24],
  // kubeadm 1.34.3 refuses these three. They may have gone earlier.
  ['EtcdLearnerMode', 34],
  ['UnversionedKubeletConfigMap', 34],
  ['UpgradeAddonsBeforeControlPlane', 34],
]);
