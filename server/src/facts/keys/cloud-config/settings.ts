/** Keys that steer cloud-init itself. Source: cloud-init 26.2. */
import type { BootStage, Keys, Shape } from '../shape';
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

export function settingKeys(): Keys {
  return {
    merge_how: merging('How this part is combined with earlier ones. By default its lists replace theirs.'),
    merge_type: merging('Another name for `merge_how`.'),
    cloud_init_modules: modules('network'),
    cloud_config_modules: modules('config'),
    cloud_final_modules: modules('final'),
    output: output(),
    reporting: reporting(),
    vendor_data: object(
      { enabled: either([flag(), text()]), prefix: either([text(), list(either([text(), integer()]))]) },
      "Whether the cloud provider's own configuration and scripts are applied.",
    ),
    autoinstall: openObject(
      { version: integer() },
      "Answers for Ubuntu's installer. cloud-init only passes them on.",
    ),
    'launch-index': integer('Applies this part only to the EC2 instance with this position in its launch.'),
    system_info: deprecated(
      mapOf(anything(), 'Settings of the image, such as its default user.'),
      "Use `user` for the default user, and the image's `/etc/cloud/cloud.cfg.d` for the rest.",
    ),
    version: anything('The version of the cloud-config schema. It changes nothing at boot.'),
    migrate: anything('Belonged to a module that has been removed. It changes nothing at boot.'),
    ...keysOutsideTheSchema(),
  };
}

/** cloud-init, or a vendor's build of it, reads these although its schema for user-data does not list them. */
function keysOutsideTheSchema(): Keys {
  const imageSettings = [
    'datasource',
    'datasource_list',
    'def_log_file',
    'disable_vmware_customization',
    'log_cfgs',
    'manual_cache_clean',
    'syslog_fix_perms',
    'unverified_modules',
    'warnings',
  ];
  return {
    repo_update: anything('On Amazon Linux, refreshes the package index.'),
    repo_upgrade: anything('On Amazon Linux, which updates to install at boot: `none`, `security` or `all`.'),
    repo_upgrade_exclude: anything('On Amazon Linux, the packages that `repo_upgrade` leaves alone.'),
    repo_releasever: anything('On Amazon Linux, the release whose repositories are used.'),
    ...each(
      imageSettings,
      anything("A setting for the image's own `/etc/cloud/cloud.cfg`, where it is read early."),
    ),
  };
}

function modules(stage: BootStage): Shape {
  return list(
    either([text(), list(anything())]),
    `Replaces the list of modules that run in the ${stage} stage. The keys of a module left out do nothing.`,
  );
}

function merging(doc: string): Shape {
  const setting = choice([
    'append',
    'prepend',
    'replace',
    'no_replace',
    'allow_delete',
    'recurse_dict',
    'recurse_list',
    'recurse_array',
    'recurse_str',
  ]);
  return either(
    [text(), list(object({ name: choice(['list', 'dict', 'str']), settings: list(setting) }))],
    doc,
  );
}

function output(): Shape {
  const target = either([text(), texts(), object({ output: text(), error: text() })]);
  return object(
    each(['all', 'init', 'config', 'final'], target),
    'Where the output of commands goes, by stage. Most images send it to `/var/log/cloud-init-output.log`.',
  );
}

function reporting(): Shape {
  const handler = object({
    type: choice(['log', 'print', 'webhook', 'hyperv']),
    level: choice(['DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL']),
    ...each(
      ['endpoint', 'consumer_key', 'consumer_secret', 'token_key', 'token_secret', 'kvp_file_path'],
      text(),
    ),
    timeout: number(),
    retries: integer(),
    event_types: texts(),
  });
  return mapOf(handler, 'Where cloud-init reports the start and the end of each step.');
}
