/** Configuration management and other agents. Source: cloud-init 26.2. */
import type { Keys, Shape } from '../shape';
import {
  anything,
  choice,
  deprecated,
  each,
  either,
  flag,
  integer,
  list,
  mapOf,
  number,
  object,
  openObject,
  text,
  texts,
} from '../shape';
import { during } from './stage';

export function agentKeys(): Keys {
  return during('final', {
    ansible: ansible(),
    chef: chef(),
    puppet: puppet(),
    salt_minion: object(
      {
        ...each(['pkg_name', 'service_name', 'config_dir', 'pki_dir', 'public_key', 'private_key'], text()),
        ...each(['conf', 'grains'], mapOf(anything())),
      },
      'Installs and starts a Salt minion, before `runcmd`.',
    ),
    mcollective: object(
      {
        conf: {
          ...object(each(['public-cert', 'private-cert'], text())),
          others: either([text(), integer(), flag()]),
        },
      },
      'Installs and starts MCollective, before `runcmd`.',
    ),
    landscape: landscape(),
    lxd: lxd(),
  });
}

function ansible(): Shape {
  const common = each(
    [
      'connection',
      'inventory',
      'module_name',
      'module_path',
      'private_key',
      'scp_extra_args',
      'sftp_extra_args',
      'skip_tags',
      'sleep',
      'tags',
      'vault_id',
      'vault_password_file',
    ],
    text(),
  );
  const pull = object({
    url: text('The repository that holds the playbooks.'),
    playbook_names: texts('The playbooks to run, in order.'),
    playbook_name: deprecated(text('The playbook to run.'), 'Use `playbook_names`, which takes a list.'),
    ...common,
    ...each(['checkout', 'ssh_common_args', 'timeout'], text()),
    ...each(['accept_host_key', 'clean', 'diff', 'full', 'verify_commit'], flag()),
  });
  const run = openObject({
    ...common,
    ...each(
      [
        'playbook_name',
        'playbook_dir',
        'become_password_file',
        'connection_password_file',
        'args',
        'extra_vars',
      ],
      text(),
    ),
    ...each(['check', 'diff', 'list_hosts', 'syntax_check'], flag()),
    ...each(['background', 'forks', 'poll', 'timeout'], number()),
  });
  return object(
    {
      install_method: choice(['distro', 'pip'], 'Where Ansible is installed from.'),
      ...each(['package_name', 'run_user', 'ansible_config'], text()),
      pull: either([list(pull), pull], 'Playbooks to fetch and run on this machine.'),
      galaxy: object({ actions: list(texts()) }, 'Commands that install roles and collections first.'),
      setup_controller: object(
        { repositories: list(object({ path: text(), source: text() })), run_ansible: list(run) },
        'Makes this machine run playbooks against others.',
      ),
    },
    'Installs Ansible and runs playbooks, after `packages` and before `runcmd`.',
  );
}

function chef(): Shape {
  return object(
    {
      ...each(
        ['server_url', 'node_name', 'environment', 'validation_name', 'validation_cert', 'validation_key'],
        text(),
      ),
      ...each(
        ['client_key', 'encrypted_data_bag_secret', 'ssl_verify_mode', 'log_level', 'log_location'],
        text(),
      ),
      ...each(
        ['config_path', 'firstboot_path', 'file_backup_path', 'file_cache_path', 'json_attribs', 'pid_file'],
        text(),
      ),
      ...each(['omnibus_url', 'omnibus_version'], text()),
      omnibus_url_retries: integer(),
      ...each(['exec', 'force_install', 'show_time'], flag()),
      ...each(['directories', 'run_list'], texts()),
      initial_attributes: mapOf(anything()),
      install_type: choice(['packages', 'gems', 'omnibus']),
      chef_license: choice(['accept', 'accept-silent', 'accept-no-persist']),
    },
    'Installs and configures the Chef client, before `runcmd`.',
  );
}

function puppet(): Shape {
  return object(
    {
      ...each(['install', 'cleanup', 'exec', 'start_service'], flag()),
      ...each(
        [
          'version',
          'collection',
          'package_name',
          'aio_install_url',
          'conf_file',
          'ssl_dir',
          'csr_attributes_path',
        ],
        text(),
      ),
      install_type: choice(['packages', 'aio']),
      exec_args: texts(),
      conf: object({ ...each(['main', 'server', 'agent', 'user'], mapOf(anything())), ca_cert: text() }),
      csr_attributes: object(each(['custom_attributes', 'extension_requests'], mapOf(anything()))),
    },
    'Installs and starts the Puppet agent, before `runcmd`.',
  );
}

function landscape(): Shape {
  const client = openObject({
    ...each(['account_name', 'computer_title', 'registration_key', 'tags', 'data_path'], text()),
    ...each(['url', 'ping_url', 'http_proxy', 'https_proxy'], text()),
    log_level: choice(['debug', 'info', 'warning', 'error', 'critical']),
  });
  return object({ client }, 'Installs the Landscape client and registers the machine.');
}

function lxd(): Shape {
  const init = object({
    ...each(['network_address', 'storage_create_device', 'storage_pool', 'trust_password'], text()),
    ...each(['network_port', 'storage_create_loop'], integer()),
    storage_backend: choice(['dir', 'zfs', 'lvm', 'btrfs']),
  });
  const bridge = object({
    mode: choice(['none', 'existing', 'new']),
    ...each(['name', 'domain', 'ipv4_address', 'ipv4_dhcp_first', 'ipv4_dhcp_last', 'ipv6_address'], text()),
    ...each(['mtu', 'ipv4_netmask', 'ipv4_dhcp_leases', 'ipv6_netmask'], integer()),
    ...each(['ipv4_nat', 'ipv6_nat'], flag()),
  });
  return object({ init, bridge, preseed: text() }, 'Sets up LXD with its storage and its bridge.');
}
