import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { thirdPartyNotices } from './lib/notices.mjs';

const { metafile } = await build({
  entryPoints: { cli: 'server/src/main.ts', client: 'client/src/extension.ts' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  metafile: true,
  logLevel: 'warning',
});

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(metafile));
