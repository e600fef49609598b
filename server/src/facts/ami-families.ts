/** Source: Karpenter's AWS provider 1.14, `pkg/apis/v1/ec2nodeclass.go` and `pkg/providers/amifamily`. */

/** The families that have an alias, which is the name in lower case. */
export const ALIASED_FAMILIES: readonly string[] = [
  'AL2',
  'AL2023',
  'Bottlerocket',
  'Windows2019',
  'Windows2022',
  'Windows2025',
];

/** How the names of the public EKS images begin. */
export const IMAGE_NAME_PREFIXES: ReadonlyMap<string, readonly string[]> = new Map([
  ['AL2', ['amazon-eks-node-1.', 'amazon-eks-arm64-node-1.', 'amazon-eks-gpu-node-1.']],
  ['AL2023', ['amazon-eks-node-al2023-']],
  ['Bottlerocket', ['bottlerocket-aws-k8s-']],
]);
