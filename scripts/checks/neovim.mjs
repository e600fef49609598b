// In headless Neovim, set up exactly as docs/editors.md says, a finding shows and its quick-fix applies.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, run } from '../lib/run.mjs';
import { scratchWithExamples } from '../lib/scratch.mjs';
import { condaProgram, offline } from '../lib/tools.mjs';

const SESSION = `
local function finding()
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.code == 'etcd/data-dir-not-empty' end)
end
vim.cmd.edit('examples/control-plane.yaml')
assert(vim.wait(60000, function() return finding() ~= nil end), 'no finding appeared')
vim.api.nvim_win_set_cursor(0, { finding().lnum + 1, finding().col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
assert(vim.wait(60000, function() return finding() == nil end), 'the fix did not remove the finding')
vim.cmd.write()
`;

const home = scratchWithExamples();
const [, documentedSetUp] = /```lua\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'));
writeFileSync(join(home, 'init.lua'), documentedSetUp);
writeFileSync(join(home, 'session.lua'), SESSION);
mkdirSync(join(home, 'bin'));
symlinkSync(join(ROOT, 'dist/cli.js'), join(home, 'bin/bringup'));

const nvim = condaProgram('nvim', 'nvim=0.12');
run(...offline(nvim, ['--headless', '-u', 'init.lua', '-l', 'session.lua']), {
  cwd: home,
  env: { HOME: home, PATH: join(home, 'bin') + delimiter + process.env.PATH },
  stdio: 'pipe',
});

assert.match(readFileSync(join(home, 'examples/control-plane.yaml'), 'utf8'), /rm -rf \S+lost\+found/);
console.log('Neovim shows the finding and applies its fix.');
