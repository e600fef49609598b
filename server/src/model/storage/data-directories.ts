/** The directories that a container's program refuses to start in if they hold `lost+found`. */
import type { Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, itemsOf, nameAt, stringAt } from '../../syntax/yaml/read';
import type { Container } from '../karpenter/containers';
import { listAt, stringsAt } from '../objects/listing';
import type { Resource } from '../objects/resource';
import type { Reference } from '../objects/scope';

export interface DataDirectories {
  readonly program: string;
  readonly paths: readonly string[];
}

/** Finds a ConfigMap or a Secret that the container names. */
type Sources = (reference: Reference) => Resource | undefined;

/** From 18 on, the image keeps its data below the directory that people mount. */
const LAST_POSTGRES_AT_MOUNT = 17;
const MOVES_OR_EXCUSES =
  /^-D|^-h$|data[-_]?dir|pgdata|log\.dirs?|ignore[-_]db[-_]dir|defaults-|config[-_]file/;
const KAFKA_IMAGES = ['kafka', 'cp-kafka', 'cp-server', 'cp-enterprise-kafka', 'kafka-native'];

/** Nothing if the image is another one, or if something unknown may move the directory. */
export function dataDirectoriesOf(container: Container, sources: Sources): DataDirectories | undefined {
  const { repository, imageName, tag } = container;
  if (!runsAsBuilt(container)) return undefined;
  if (isOfficial(repository, 'postgres')) {
    const fallback = parseInt(tag, 10) <= LAST_POSTGRES_AT_MOUNT ? '/var/lib/postgresql/data' : undefined;
    const path = variableOf(container, 'PGDATA', sources, fallback);
    return path === undefined ? undefined : { program: 'PostgreSQL', paths: [path] };
  }
  if (isOfficial(repository, 'mysql') && /^5(?:\.7(?!\d)|$)/.test(tag) && !mountsMysqlSettings(container)) {
    return { program: 'MySQL 5.7', paths: ['/var/lib/mysql'] };
  }
  if (!KAFKA_IMAGES.includes(imageName) || /bitnami|strimzi/.test(repository)) return undefined;
  const paths = variableOf(container, 'KAFKA_LOG_DIRS', sources)?.split(',');
  return paths && { program: 'Kafka', paths: paths.map((path) => path.trim()) };
}

/** On Docker Hub, or in a mirror of its `library`. */
function isOfficial(repository: string, name: string): boolean {
  return repository.replace(/^(?:.*\/)?library\/|^(?:[\w-]+\.)?docker\.io\//, '') === name;
}

function runsAsBuilt({ node }: Container): boolean {
  const { known, complete } = stringsAt(node, 'args');
  const [first = '-'] = known;
  const startsServer = first.startsWith('-') || first === 'postgres' || first === 'mysqld';
  return (
    isAbsent(node, 'command') &&
    complete &&
    startsServer &&
    !known.some((word) => MOVES_OR_EXCUSES.test(word))
  );
}

function variableOf(
  { node }: Container,
  name: string,
  sources: Sources,
  fallback?: string,
): string | undefined {
  const { known, complete } = listAt(node, 'env');
  const names = known.map((variable) => stringAt(variable, 'name'));
  if (!complete || names.includes(undefined)) return undefined;
  // `env` outranks `envFrom`.
  if (names.includes(name)) return stringAt(known[names.lastIndexOf(name)], 'value');
  const imported = listAt(node, 'envFrom');
  return imported.complete && imported.known.every((item) => lacks(item, name, sources))
    ? fallback
    : undefined;
}

/** An item of `envFrom` whose object is in sight, and does not set the variable. */
function lacks(item: Node, variable: string, sources: Sources): boolean {
  const [kind, key] = get(item, 'secretRef') ? ['Secret', 'secretRef'] : ['ConfigMap', 'configMapRef'];
  const source = sources({ kind, name: nameAt(item, key, 'name') });
  return (
    source !== undefined &&
    !source.partial &&
    isAbsent(item, 'prefix') &&
    ['data', 'stringData'].every((field) => isAbsent(source.root, field, variable))
  );
}

function mountsMysqlSettings({ node }: Container): boolean {
  return itemsOf(get(node, 'volumeMounts')).some((mount) =>
    stringAt(mount, 'mountPath')?.startsWith('/etc/my'),
  );
}
