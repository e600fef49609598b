# User-data comes under any name, so Bringup gets every text file and decides by content.
- id: bringup
  name: bringup
  description: Find boot-time pitfalls in cloud-init, kubeadm, Cluster API and Karpenter files.
  entry: bringup lint
  language: node
  types: [text]
  exclude_types: [markdown]
  require_serial: true
