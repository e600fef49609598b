import { scanHcl, type HclPlace } from '../../syntax/hcl';
import type { Text } from '../../text/text';
import { addContents, emptyContents, type Contents } from '../file';
import { isUserDataKey } from './recognition';
import { readTemplate } from './renderings';

export function readTerraformCode(text: Text): Contents {
  const contents = emptyContents();
  const { heredocs, calls } = scanHcl(text);
  for (const heredoc of heredocs) {
    if (heredoc.attributes.includes('description')) continue;
    const host = { kind: 'heredoc' as const, named: isUserDataPlace(heredoc), terraform: [heredoc] };
    const found = readTemplate({ source: heredoc.body, dialects: ['terraform'], certain: true }, host);
    if (found.documents.length + found.userData.length + found.resources.length > 0)
      addContents(contents, found);
  }
  const buildsUserData = calls.some(
    (call) =>
      call.name === 'yamlencode' &&
      (isUserDataPlace(call) || call.blocks.at(-1)?.value.includes('#cloud-config') === true),
  );
  if (buildsUserData) contents.skipped.push('user-data is built by yamlencode()');
  return contents;
}

/** The value of `user_data` or its kin, or the content of a `cloudinit_config` part. */
export function isUserDataPlace({ attributes, blocks }: HclPlace): boolean {
  if (attributes.some(isUserDataKey)) return true;
  return (
    attributes[0] === 'content' && /^\s*(?:data|resource) "\w*cloudinit_config"/.test(blocks[0]?.value ?? '')
  );
}
