import type { Message, Signature, Template } from '../signature';
import { KUBEADM_SUCCEEDED } from './shared';

const slowDisk = (text: Template): Message => ({ text, note: "etcd's own log points at the disk." });

export const ETCD: readonly Signature[] = [
  {
    id: 'etcd-leader-changes',
    role: 'cause',
    mustPersist: true,
    title: 'etcd stalls or loses its leader',
    messages: [
      'etcdserver: leader changed',
      'etcdserver: request timed out',
      'etcdserver: no leader',
      'failed to send out heartbeat on time',
      'server is likely overloaded',
      'waiting for ReadIndex response took too long',
      slowDisk('slow fdatasync'),
      slowDisk('leader is overloaded likely from slow disk'),
      slowDisk('sync duration of <_>, expected less than'),
      { text: 'apply request took too long', strength: 'supporting' },
    ],
    clearedBy: KUBEADM_SUCCEEDED,
    clearedUpTo: 3,
    outrankedBy: ['etcd-quota-exceeded', 'disk-full'],
    explanation:
      'When etcd misses its heartbeats it elects a new leader, and the API calls in flight fail, whatever they were for. That is why retries sometimes work. Most likely its disk syncs too slowly, but measure first: to a client, a starved CPU or a poor network between the members looks the same.',
    leadsTo: ['installer-task-failed', 'apiserver-connection-refused'],
    checks: [
      'etcdctl endpoint status --cluster -w table  # a rising raft term means elections',
      'curl -s http://127.0.0.1:2381/metrics | grep wal_fsync_duration  # 99% should take under 10 ms',
    ],
    remedies: [
      'Give etcd a fast disk of its own (an SSD with enough provisioned IOPS), then run the failed command again.',
      'Only if that is not enough, raise `heartbeat-interval` and `election-timeout`.',
    ],
    rules: ['etcd/slow-disk'],
  },
  {
    id: 'etcd-quota-exceeded',
    role: 'cause',
    title: "etcd's database has reached its quota",
    messages: [
      '{etcdserver: |}mvcc: database sp{ace exceeded|}',
      'database space exceeded',
      'etcdserver: no space',
      'alarm:{| }NOSPACE',
    ],
    explanation: 'At its quota, 2 GiB by default, etcd refuses all writes. The disk need not be full.',
    leadsTo: ['installer-task-failed', 'apiserver-connection-refused'],
    checks: ['etcdctl endpoint status -w table', 'etcdctl alarm list'],
    remedies: [
      'Take a snapshot, compact, defragment one member at a time, then run `etcdctl alarm disarm`.',
      'If the data really is that large, raise `quota-backend-bytes`.',
    ],
    rules: [],
  },
];
