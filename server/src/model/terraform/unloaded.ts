/** User-data that is the name of its file, or a template that was loaded and not rendered. */
import { posix } from 'node:path';
import { consumerNamed } from '../../facts/user-data-consumers';
import { parseYaml } from '../../syntax/yaml/parse';
import { get, walk } from '../../syntax/yaml/read';
import { textOf } from '../../syntax/yaml/scalar-text';
import type { Text } from '../../text/text';
import type { CodeProblem } from './problems';
import type { Run } from './scope';
import type { Found } from './targets';

const DIRECTIVE = /(?<!%)%\{~?\s*(?:if|for)\s.*?\}/;
/** dnf fills in its own. */
const LOWER_CASE_NAME = /(?<![$\\]|^[ \t]*#.*)\$\{(?!releasever|basearch)[a-z][\w.]*\}/gm;
const MAY_SET_ANY_NAME = /\b(?:source|eval|envsubst)\b|\bsed\b.*\$|(?:^|[;&-])\s*\. /m;
const TEMPLATE_NAME = /\.(?:tf)?tpl(?:\.\w+)?$/;
/** No shell can expand it, and other languages hardly have such names. */
const REFERENCE =
  /(?<![$\\]|^[ \t]*#.*)\$\{(?:var\.\w+|local\.\w+|module\.\w+\.\w+|(?:data\.)?[a-z]+_\w+\.\w+\.\w+)\}/m;
/** It may write code for another run of Terraform or in another language, or fill the text in. */
const HANDLES_REFERENCES = /terraform|tofu|\.(?:tf|hcl|[jt]s)\b|\bsed\b.{0,200}\$/i;
/** No shell and no other program reads their values. */
const PLAIN_KEYS = ['hostname', 'fqdn', 'timezone', 'packages', 'users', 'ssh_authorized_keys'];
const QUOTED_CALL = /^(?:template)?file(?:base64)?\(.*\)$/;

/** A module may take a path or a template on purpose, so only what a provider is given counts. */
export function unloadedIn(found: Found, run: Run): CodeProblem[] {
  if (found.kind !== 'user-data') return [];
  const { value, consumer } = found;
  const isProviders = consumer && consumerNamed(`${consumer.type}.${consumer.attribute}`);
  const contents = value.parts?.map(({ content }) => content) ?? (isProviders ? [value] : []);
  return contents.flatMap((content): CodeProblem[] => {
    if (content.kind !== 'string') return [];
    if (!content.isVerbatim) return pathAsContent(content.at, run);
    const tag = tagIn(content.at);
    const loads = tag ? run.loads.filter(({ path }) => path === content.origin) : [];
    const [load] = loads.some(({ renders }) => renders) ? [] : loads;
    return tag && load ? [{ kind: 'not-rendered', at: load.call, tag }] : [];
  });
}

function pathAsContent(at: Text, run: Run): CodeProblem[] {
  const text = at.literal ?? '';
  const path = /^(?:file:\/\/)?([^\n#]+\.\w+)$/.exec(text)?.[1];
  const isPath = QUOTED_CALL.test(text) || (path !== undefined && run.read(path) !== undefined);
  return isPath
    ? [{ kind: 'path-as-content', at, name: path === undefined ? undefined : posix.basename(path) }]
    : [];
}

/** The first that can only be meant for Terraform. */
function tagIn(file: Text): Text | undefined {
  if (!/[$%]\{/.test(file.value)) return undefined;
  const tags = [file.find(DIRECTIVE)];
  const root = file.value.startsWith('#cloud-config') ? parseYaml(file)[0]?.root : undefined;
  for (const value of PLAIN_KEYS.flatMap((key) => get(root, key) ?? [])) {
    walk(value, (node) => {
      if (node.kind === 'scalar') tags.push(textOf(node).find(/\$\{\s*\w[^}]*\}/));
    });
  }
  if (!HANDLES_REFERENCES.test(file.value)) tags.push(file.find(REFERENCE));
  if (TEMPLATE_NAME.test(file.file)) tags.push(unsetNameIn(file));
  return tags.find((tag) => tag !== undefined);
}

/** A `${name}` that nothing in the file can set: the word stands only in expansions, paths, options and comments. */
function unsetNameIn(file: Text): Text | undefined {
  if (MAY_SET_ANY_NAME.test(file.value)) return undefined;
  const words = new Set(
    file.value.replace(/\$\{?\w+(?!\w|:?=)|^[ \t]*#.*|(?:\/|--)[\w-]+/gm, '').match(/\w+/g),
  );
  return file.findAll(LOWER_CASE_NAME).find(({ value }) => !words.has(value.slice(2, -1)));
}
