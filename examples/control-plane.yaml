# Three control-plane machines, each with a disk of its own for etcd.
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: shop-control-plane
spec:
  replicas: 3
  version: v1.33.4
  machineTemplate:
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: OpenStackMachineTemplate
      name: shop-control-plane
  kubeadmConfigSpec:
    diskSetup:
      filesystems:
        - label: etcd_disk
          filesystem: ext4
          device: /dev/vdb
    mounts:
      - [LABEL=etcd_disk, /var/lib/etcd]
    preKubeadmCommands:
      - swapoff -a
      - echo "127.0.0.1 $(hostname)" >> /etc/hosts
