# Nodes on demand for the database in database.yaml.
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: default
spec:
  requirements:
    - key: karpenter.sh/capacity-type
      operator: In
      values: [on-demand]
  provider:
    subnetSelector:
      karpenter.sh/discovery: shop
    securityGroupSelector:
      karpenter.sh/discovery: shop
  ttlSecondsAfterEmpty: 30
