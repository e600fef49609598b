/** kubeadm's bounds, from `ValidateServiceSubnetSize`, `ValidateIPNetFromString` and `ValidatePodSubnetNodeMask`. */
export const MOST_SERVICE_BITS = 20;
export const FEWEST_SERVICE_ADDRESSES = 10;
export const MOST_NODE_BITS = 16;

/** Widely used ranges, in order of choice. */
export const USUAL_RANGES = {
  pods: ['10.244.0.0/16', '192.168.0.0/16', 'fd00:10:244::/56'],
  services: ['10.96.0.0/12', '172.20.0.0/16', 'fd00:10:96::/112'],
};
