import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import type { FrameLocator, Page } from 'playwright-core';
import { eventually } from '../eventually';
import { startCodeServer } from './code-server';
import { Workbench } from './workbench';

const ROOT = join(__dirname, '../..');
const LOG = 'cloud-init-output.log';

describe('the packaged extension in VS Code', () => {
  let home: string;
  let server: Awaited<ReturnType<typeof startCodeServer>> | undefined;
  let editor: Workbench;

  const inWorkspace = (name: string) => join(home, 'shop', name);
  const onDisk = (name: string) => readFileSync(inWorkspace(name), 'utf8');
  const problem = (rule: string) => editor.page.locator('.markers-panel .monaco-list-row', { hasText: rule });

  async function openAt(name: string, word: string) {
    const lines = onDisk(name).split('\n');
    const line = lines.findIndex((text) => text.includes(word));
    await editor.openFile(name);
    await editor.goTo(line + 1, lines[line].indexOf(word) + 2);
  }

  before(async () => {
    home = mkdtempSync(join(tmpdir(), 'bringup-editor-'));
    cpSync(join(ROOT, 'examples'), inWorkspace(''), { recursive: true });
    cpSync(join(__dirname, 'fixtures/workspace'), inWorkspace('more'), { recursive: true });
    const standIn = join(home, 'stand-in.vsix');
    const cwd = join(__dirname, 'fixtures/yaml-extension');
    await createVSIX({
      cwd,
      packagePath: standIn,
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
    });

    server = await startCodeServer(home, [join(ROOT, 'bringup.vsix'), standIn]);
    await server.ready();
    editor = await Workbench.open(server.url, inWorkspace(''));
  });

  afterEach(async function () {
    if (this.currentTest?.state === 'failed') {
      await editor.screenshot(`failed-${this.currentTest.title.replace(/\W+/g, '-')}`);
      cpSync(join(home, 'data/logs'), join(ROOT, '.cache/editor-logs'), { recursive: true });
    }
    await editor.closeEditors();
  });

  after(async () => {
    await editor?.close();
    await server?.stop();
    rmSync(home, { recursive: true, force: true });
  });

  it('lints and fixes a Terraform template, in Restricted Mode', async () => {
    await editor.page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
    await openAt('more/node.yaml.tftpl', 'install');
    await editor.squiggles().first().waitFor();
    await editor.screenshot('template');
    await editor.applyQuickFix(/-y/);
    await editor.save();
    assert.match(onDisk('more/node.yaml.tftpl'), /%\{ if with_tools ~\}\n.*\n {2}- apt-get .*-y.*jq\n/);
  });

  describe('in a trusted folder', () => {
    before(async () => {
      await editor.command('Workspaces: Manage Workspace Trust');
      await editor.page
        .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
        .first()
        .click();
      await editor.page.locator('[id="status.workspaceTrust"]').waitFor({ state: 'detached' });
      await editor.closeEditors();
      await editor.command('View: Toggle Primary Side Bar Visibility');
    });

    it('explains a finding on hover, and links to its rule', async () => {
      await openAt('control-plane.yaml', '/var/lib/etcd');
      await editor.squiggles().first().waitFor();
      const hover = await editor.hover(/Rule documentation/);
      assert.match(await hover.innerText(), /lost\+found/);
      await editor.screenshot('hover');
      await hover.getByText('Rule documentation').click();
      await editor.sidePage('etcd/data-dir-not-empty');
      await editor.press('Escape');
      await editor.screenshot('rule');
    });

    it('shows the boot order, follows an edit even after a restart, and leads to a step', async () => {
      await openAt('control-plane.yaml', 'swapoff');
      await editor.command('Bringup: Show Boot Order');
      await editor.sidePage(/swapoff -a[^]*kubeadm/);
      await editor.screenshots('boot-order', { forDocs: true });

      await editor.command('Bringup: Restart Language Server');
      const line = await editor.cursorLine();
      await editor.press('End');
      await editor.page.keyboard.type(' -v');
      const page = await editor.sidePage('swapoff -a -v');
      // Another request that met the restart may have left a message over the link.
      await editor.command('Notifications: Clear All Notifications');
      await editor.goTo(1, 1);
      await page.locator('li', { hasText: 'swapoff' }).last().getByRole('link').first().click();
      await eventually(async () => assert.equal(await editor.cursorLine(), line));
      await editor.command('File: Revert File');
    });

    it('says what a file is checked as, and declares its image', async () => {
      await editor.openFile('control-plane.yaml');
      const prepare = () => editor.languageStatus(/KubeadmControlPlane[^]*Image: [^]*Kubernetes: 1\.\d+/);
      await editor.screenshots('status', { forDocs: true, prepare });
      await (await prepare()).getByText('Declare').first().click();
      await editor.pick('prebuilt');
      await editor.languageStatus(/prebuilt.*from a comment/s);
      await editor.command('File: Revert File');

      writeFileSync(inWorkspace('unrelated.yaml'), 'services: {}\n');
      await editor.openFile('unrelated.yaml');
      await editor.languageStatus(/Bringup: not checked/);
      await editor.command('Bringup: Fix All Safe Problems');
      await editor.page.locator('.notification-toast', { hasText: 'was not checked' }).waitFor();
      await editor.command('Notifications: Clear All Notifications');
    });

    it('has a details page, a manual and a walkthrough with nothing broken', async () => {
      const brokenImages = (place: FrameLocator | Page) =>
        place
          .locator('img:visible')
          .evaluateAll((images) => images.filter((image) => !image.naturalWidth).length);
      await editor.command('Extensions: Show Installed Extensions');
      await editor.page.locator('.extension-list-item', { hasText: 'Finds the pitfalls' }).first().click();
      const details = await editor.sidePage('Fix on save');
      assert.equal(await details.locator('img, a:not(#scroll-to-top)').count(), 0);
      await editor.command('View: Toggle Primary Side Bar Visibility');
      await editor.screenshots('details');
      await editor.closeEditors();

      await editor.command('Bringup: Open Manual');
      const manual = await editor.sidePage('While you type');
      await eventually(async () => assert.equal(await brokenImages(manual), 0));
      await manual.getByRole('link', { name: 'configuration' }).first().click();
      await editor.sidePage('Use a comment');
      await editor.closeEditors();

      const prepare = async () => {
        await editor.closeEditors();
        await editor.command('Welcome: Open Walkthrough');
        await editor.pick('Get started with Bringup');
        await editor.page.locator('.getting-started-media img').waitFor();
      };
      await editor.screenshots('walkthrough', { prepare });
      assert.equal(await brokenImages(editor.page), 0);
      await editor.walkThrough('See a finding, and fix it', 'Open the example', editor.squiggles().first());
      const exampleLog = editor.page.locator('.tab', { hasText: /example-\d+\.log/ }).first();
      await editor.walkThrough('Explain a log', "Explain the example's log", exampleLog);
      await editor.sidePage('Untitled-1');
      await editor.screenshot('walkthrough-log');
    });

    it('leads from a selected log to the faulty line, and fixes it', async () => {
      await editor.openFile(LOG);
      await editor.goTo(5, 1);
      await editor.press('Control+Shift+End');
      await editor.command('Bringup: Explain Log Selection');
      const page = await editor.sidePage('lost+found');
      await editor.screenshots('explanation', { forDocs: true });

      await page.getByRole('link', { name: 'line 8' }).first().click();
      await eventually(async () => assert.equal(await editor.cursorLine(), 8));
      assert.ok((await editor.selectionLength()) > 20);
      await editor.command('Bringup: Copy Explanation as Markdown');
      assert.doesNotMatch(await editor.waitForClipboard(/^# .*cause/), /file:|command:/);

      await page.getByRole('link', { name: 'control-plane.yaml' }).click();
      await editor.focusedEditor('control-plane.yaml').waitFor();
      await editor.squiggles().first().waitFor();
      const [preferred] = await editor.quickFixes(/lost\+found/);
      assert.match(preferred, /lost\+found/);
      await editor.screenshots('quick-fix', {
        forDocs: true,
        prepare: () => editor.quickFixes(/lost\+found/),
      });
      await editor.press('Escape', 'Control+Home', 'Enter');
      await editor.sidePage('control-plane.yaml:22');
      await page.getByRole('link', { name: 'control-plane.yaml' }).click();
      await eventually(async () => assert.equal(await editor.cursorLine(), 22));
      await editor.applyQuickFix(/lost\+found/);
      await editor.squiggles().first().waitFor({ state: 'detached' });
      await editor.save();
      assert.match(onDisk('control-plane.yaml'), /- rm -rf \/var\/lib\/etcd\/lost\+found\n/);
    });

    it('explains the clipboard', async () => {
      await editor.page.evaluate((text) => navigator.clipboard.writeText(text), onDisk(LOG));
      await editor.command('Bringup: Explain Log from Clipboard');
      const page = await editor.sidePage('lost+found');
      await page.getByRole('link', { name: 'line 8' }).first().click();
      await editor.page.locator('.monaco-editor.focused[data-uri*="/clipboard-"]').waitFor();
      await eventually(async () => assert.equal(await editor.cursorLine(), 8));
    });

    it('opens a new page at its top, and keeps the log of an untitled tab that is closed', async () => {
      await editor.command('File: New Untitled Text File');
      await editor.page.keyboard.insertText(onDisk(LOG));
      await editor.command('Bringup: Explain Log Selection');
      const page = await editor.sidePage('lost+found');
      const scrolled = () => page.locator('html').evaluate((html) => html.scrollTop);
      await page.locator('main > :last-child').scrollIntoViewIfNeeded();
      assert.ok((await scrolled()) > 0);
      await editor.press('Control+Home', 'Enter');
      await editor.command('Bringup: Explain Log Selection');
      await editor.sidePage('line 9: [ERROR');
      assert.equal(await scrolled(), 0);

      await editor.command('View: Revert and Close Editor');
      await eventually(async () => {
        await page.getByRole('link', { name: 'line 9' }).first().click({ timeout: 5000 });
        await editor.page.locator('.tab', { hasText: /untitled-\d+\.log/ }).waitFor({ timeout: 5000 });
      });
    });

    it("explains a selection in the terminal, from the terminal's menu", async () => {
      await editor.command('Terminal: Create New Terminal');
      const terminal = editor.page.locator('.terminal-wrapper.active');
      await terminal.getByText(/[$#]/).first().waitFor();
      await editor.page.keyboard.type(`cat ${LOG}\n`);
      await terminal.getByText('finished').first().waitFor();
      await editor.command('Terminal: Select All');
      await editor.contextMenu(terminal, 'Explain Log Selection');
      await editor.sidePage('lost+found');
      await editor.screenshot('terminal');

      // From the palette, the terminal's selection outranks an open log, but only while the terminal shows.
      await editor.closeEditors();
      writeFileSync(inWorkspace('other.log'), '/var/lib/cloud/instance/scripts/runcmd: 4: jq: not found\n');
      await editor.openFile('other.log');
      await editor.command('Terminal: Select All');
      await editor.command('Bringup: Explain Log Selection');
      await editor.sidePage('lost+found');
      await editor.command('View: Toggle Panel Visibility');
      await editor.openFile('other.log');
      await editor.command('Bringup: Explain Log Selection');
      await editor.sidePage('jq: not found');
    });

    it('explains a log too large for VS Code to share with extensions', async () => {
      const filler = 'Get:1 mirror noble/main amd64 Packages [1401 kB]\n';
      writeFileSync(inWorkspace('large.log'), filler.repeat(1_200_000) + onDisk(LOG));
      await editor.openLargeFile('large.log');
      await editor.command('Bringup: Explain Log Selection');
      await editor.sidePage('line 1200008');
      rmSync(inWorkspace('large.log'));
    });

    it('completes a key in an untitled file, and says what it does', async () => {
      await editor.command('File: New Untitled Text File');
      await editor.page.keyboard.type('#cloud-config\nwrite_');
      const suggestion = editor.page.locator('.suggest-widget .monaco-list-row', { hasText: 'write_files' });
      await eventually(async () => {
        await editor.press('Escape', 'Control+Space');
        await suggestion.waitFor({ timeout: 5000 });
      });
      await editor.press('Control+Space');
      await editor.screenshot('completion');
      await editor.press('Enter');
      await editor.goTo(2, 3);
      await editor.hover(/write_files/);
      await editor.screenshot('key-hover');
    });

    it('applies safe fixes on save, once the settings ask for it', async () => {
      const settings = { 'editor.codeActionsOnSave': { 'source.fixAll.bringup': 'explicit' } };
      mkdirSync(inWorkspace('.vscode'));
      writeFileSync(inWorkspace('.vscode/settings.json'), JSON.stringify(settings));
      await openAt('more/on-save.yaml', 'install');
      await editor.squiggles().first().waitFor();
      await eventually(async () => {
        await editor.save();
        assert.match(onDisk('more/on-save.yaml'), /dnf install -y jq/);
      });
      rmSync(inWorkspace('.vscode'), { recursive: true });
    });

    it('follows a related file that goes and comes back on disk', async () => {
      const database = onDisk('database.yaml');
      await editor.openFile('provisioner.yaml');
      await editor.squiggles().first().waitFor();
      rmSync(inWorkspace('database.yaml'));
      await editor.squiggles().first().waitFor({ state: 'detached' });
      writeFileSync(inWorkspace('database.yaml'), database);
      await editor.squiggles().first().waitFor();
    });

    it('suppresses a finding with a comment', async () => {
      await openAt('workers.yaml', '/etc/containerd');
      await editor.squiggles().first().waitFor();
      await editor.quickFixes(/Ignore .* here/);
      await editor.screenshot('suppression');
      await editor.applyQuickFix(/Ignore image\/missing-runtime here/);
      await editor.save();
      assert.match(onDisk('workers.yaml'), /# bringup: ignore=image\/missing-runtime/);
      await editor.squiggles().first().waitFor({ state: 'detached' });
    });

    it('lints the workspace, and fixes all safe problems of a file', async () => {
      await editor.command('Bringup: Lint Workspace');
      await editor.page.locator('.notification-toast', { hasText: /Bringup checked \d+ files/ }).waitFor();
      await problem('karpenter/short-empty-ttl').waitFor();
      await editor.screenshot('problems');
      await editor.command('Notifications: Clear All Notifications');

      writeFileSync(inWorkspace('fix-all.yaml'), '#cloud-config\nruncmd:\n  - dnf install jq\n');
      await editor.openFile('fix-all.yaml');
      await editor.squiggles().first().waitFor();
      await editor.command('Bringup: Fix All Safe Problems');
      await editor.squiggles().first().waitFor({ state: 'detached' });
      await editor.save();
      assert.match(onDisk('fix-all.yaml'), /dnf install -y jq/);
      await editor.command('Bringup: Fix All Safe Problems');
      await editor.page.locator('.notification-toast', { hasText: 'has a safe fix' }).waitFor();
    });

    it('previews a migration that edits another file', async () => {
      const pods = onDisk('database.yaml').replace(
        /^ {4}spec:\n/m,
        '$&      nodeSelector: {karpenter.sh/provisioner-name: default}\n',
      );
      writeFileSync(inWorkspace('database.yaml'), pods);
      await openAt('provisioner.yaml', 'v1alpha5');
      const titles = await editor.quickFixes(/edits database.yaml/);
      await editor.press(
        ...Array(titles.findIndex((title) => title.includes('edits'))).fill('ArrowDown'),
        'Enter',
      );
      await editor.page.locator('.bulk-edit-panel', { hasText: 'database.yaml' }).waitFor();
      await editor.screenshot('preview');
      await editor.page.getByRole('button', { name: 'Discard', exact: true }).click();
      assert.equal(onDisk('database.yaml'), pods);
    });

    it('follows a rename with the boot order, and keeps the page and Problems through a reload', async () => {
      writeFileSync(inWorkspace('before.yaml'), '#cloud-config\nruncmd:\n  - sync\n');
      writeFileSync(inWorkspace('closed.yaml'), '#cloud-boothook\nsync\n');
      await editor.openFile('before.yaml');
      await editor.command('Bringup: Show Boot Order');
      await editor.sidePage('Boot order of before.yaml');
      await editor.command('File: Reveal Active File in Explorer View');
      await editor.page
        .locator('.explorer-folders-view .monaco-list-row.focused', { hasText: 'before' })
        .waitFor();
      await editor.press('F2');
      await editor.page.locator('.explorer-folders-view input').fill('after.yaml');
      await editor.press('Enter');
      await editor.sidePage('Boot order of after.yaml');

      await editor.reload();
      await editor.sidePage('Boot order of after.yaml');
      await editor.command('Problems: Focus on Problems View');
      await editor.page.locator('.viewpane-filter input:visible').fill('shebang');
      await problem('cloud-init/missing-shebang').locator('a.monaco-link').first().click();
      await editor.sidePage('cloud-init/missing-shebang');
      await editor.page.locator('.viewpane-filter input:visible').fill('');
      await editor.command('Bringup: Lint Open Files Only');
    });

    it('does not double the syntax errors of a YAML extension', async () => {
      await editor.command('Problems: Focus on Problems View');
      await openAt('more/half-typed.yaml', 'one');
      await problem('yaml/syntax').waitFor();
      await editor.command('Report a YAML Error Here');
      await problem('Their syntax error').waitFor();
      await problem('yaml/syntax').waitFor({ state: 'detached' });
    });
  });
});
