import { build } from 'esbuild';

await build({
  entryPoints: { cli: 'server/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  logLevel: 'warning',
});
