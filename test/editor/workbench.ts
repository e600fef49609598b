import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from 'playwright-core';
import { eventually } from '../eventually';

const ROOT = join(__dirname, '../..');
const PATIENCE_MS = 180_000;
/** How long one try of a step may take before the step is begun again. */
const ATTEMPT_MS = 15_000;
const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

/** VS Code in a browser, driven as a person would drive it. */
export class Workbench {
  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  static async open(url: string, folder: string): Promise<Workbench> {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: CHROMIUM_FLAGS });
    const page = await browser.newPage({
      viewport: { width: 1280, height: 760 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${url}/?folder=${encodeURIComponent(folder)}`);
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return new Workbench(browser, page);
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Runs a command from the palette. */
  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(path: string): Promise<void> {
    await this.quickOpen(path, basename(path));
    await this.focusedEditor(basename(path)).waitFor();
  }

  /** A remote editor asks before it loads a large file. */
  async openLargeFile(name: string): Promise<void> {
    await this.quickOpen(name, name);
    await this.page.getByRole('button', { name: 'Open Anyway' }).click();
    await this.focusedEditor(name).waitFor();
  }

  /** Chooses from the list that is open. */
  async pick(text: string): Promise<void> {
    await this.page.locator('.quick-input-box input').fill(text);
    await this.choose(text, PATIENCE_MS);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
  }

  focusedEditor(name: string) {
    return this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`);
  }

  async cursorLine(): Promise<number> {
    const status = await this.page.locator('[id="status.editor.selection"]').innerText();
    return Number(/Ln (\d+)/.exec(status)?.[1]);
  }

  async selectionLength(): Promise<number> {
    const status = await this.page.locator('[id="status.editor.selection"]').innerText();
    return Number(/(\d+) selected/.exec(status)?.[1] ?? 0);
  }

  squiggles() {
    return this.page.locator('.editor-group-container.active :is(.squiggly-error, .squiggly-warning)');
  }

  /** The hover at the cursor, once it shows `text`. */
  hover(text: RegExp): Promise<Locator> {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: text });
    return eventually(async () => {
      await this.command('Show or Focus Hover');
      await hover.waitFor({ timeout: ATTEMPT_MS });
      return hover;
    }, PATIENCE_MS);
  }

  async contextMenu(target: Locator, item: string): Promise<void> {
    await target.click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: item }).hover();
    await this.press('Enter');
  }

  /** Opens the quick-fix menu and returns its titles, once one of them matches. */
  quickFixes(expected: RegExp): Promise<string[]> {
    const rows = this.page.locator('.action-widget .monaco-list-row.action');
    return eventually(async () => {
      await this.press('Escape', 'Control+.');
      await rows.filter({ hasText: expected }).first().waitFor({ timeout: ATTEMPT_MS });
      return rows.allInnerTexts();
    }, PATIENCE_MS);
  }

  /** The menu's rows take no clicks in a browser, so this uses the keyboard. */
  async applyQuickFix(title: RegExp): Promise<void> {
    const titles = await this.quickFixes(title);
    const index = titles.findIndex((candidate) => title.test(candidate));
    await this.press(...Array<string>(index).fill('ArrowDown'), 'Enter');
    await this.page.locator('.tab.active.dirty').waitFor();
  }

  async save(): Promise<void> {
    await this.press('Control+s');
    await this.page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
  }

  /** Discards what is unsaved: the dialog that asks about it would block every later test. */
  async closeEditors(): Promise<void> {
    const discard = this.page.locator('.monaco-dialog-box').getByRole('button', { name: "Don't Save" });
    await this.press('Escape');
    await this.command('View: Close All Editor Groups');
    await eventually(async () => {
      if (await discard.isVisible()) await discard.click({ timeout: ATTEMPT_MS });
      assert.equal(await this.page.locator('.editor-group-container .tab').count(), 0);
    }, PATIENCE_MS);
  }

  /** Opens a step of the walkthrough and presses its button, until `result` shows. Its steps move as they open. */
  async walkThrough(step: string, button: string, result: Locator): Promise<void> {
    await eventually(async () => {
      await this.page.getByText(step, { exact: true }).click({ timeout: ATTEMPT_MS });
      await this.page.getByText(button).click({ timeout: ATTEMPT_MS });
      await result.waitFor({ timeout: ATTEMPT_MS });
    }, PATIENCE_MS);
  }

  /** The page beside the editor, once it shows `text`. */
  async sidePage(text: string | RegExp): Promise<FrameLocator> {
    const frame = this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
    // While a page is replaced, there are two.
    await eventually(
      () => frame.locator('body', { hasText: text }).waitFor({ timeout: ATTEMPT_MS }),
      PATIENCE_MS,
    );
    return frame;
  }

  async toggleTheme(to: 'light' | 'dark'): Promise<void> {
    await this.press('Escape');
    await this.command('Preferences: Toggle between Light/Dark Themes');
    await this.page.locator(`.monaco-workbench.${to === 'light' ? 'vs' : 'vs-dark'}`).waitFor();
  }

  async waitForClipboard(expected: RegExp): Promise<string> {
    return eventually(async () => {
      const text = await this.page.evaluate<string>('navigator.clipboard.readText()');
      assert.match(text, expected);
      return text;
    });
  }

  /** Keeps a screenshot in .cache/screenshots; with `forDocs` and --update-images, also in docs/images. */
  async screenshot(name: string, { forDocs = false } = {}): Promise<void> {
    // Hovers and menus fade in.
    await this.page.waitForTimeout(600);
    const folders = ['.cache/screenshots', ...(forDocs && process.env.UPDATE_IMAGES ? ['docs/images'] : [])];
    for (const folder of folders) await this.page.screenshot({ path: join(ROOT, folder, `${name}.png`) });
  }

  /** The same picture in both themes. `prepare` brings up what a change of theme closes, such as a menu. */
  async screenshots(
    name: string,
    { forDocs = false, prepare = async (): Promise<unknown> => undefined } = {},
  ) {
    for (const theme of ['light', 'dark'] as const) {
      await this.toggleTheme(theme);
      await prepare();
      await this.screenshot(`${name}-${theme}`, { forDocs });
    }
  }

  /** The hover behind the status bar's braces, once it shows `text`. */
  languageStatus(text: RegExp): Promise<Locator> {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: text });
    return eventually(async () => {
      await this.page.mouse.move(200, 10);
      await this.page.locator('[id="status.languageStatus"]').click({ timeout: ATTEMPT_MS });
      await hover.waitFor({ timeout: ATTEMPT_MS });
      return hover;
    }, PATIENCE_MS);
  }

  async reload(): Promise<void> {
    // The workbench stores its state every few seconds.
    await this.page.waitForTimeout(6000);
    await this.page.reload();
    await this.page.locator('.monaco-workbench .statusbar').waitFor();
  }

  private async choose(text: string, timeout: number): Promise<void> {
    await this.page
      .locator('.quick-input-list .monaco-list-row', { hasText: text })
      .first()
      .click({ timeout });
    // Left where it is, the pointer would raise a tooltip.
    await this.page.mouse.move(200, 10);
  }

  /** Retries, because the list fills as extensions and the file search wake up. */
  private quickOpen(query: string, rowText: string): Promise<void> {
    return eventually(async () => {
      await this.press('F1');
      await this.page.locator('.quick-input-box input').fill(query, { timeout: ATTEMPT_MS });
      await this.choose(rowText, ATTEMPT_MS);
    }, PATIENCE_MS);
  }
}
