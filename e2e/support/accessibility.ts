import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import { setTheme } from './screens';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const CHECKS = {
  dark: { type: 'rule', values: ['color-contrast', 'link-in-text-block'] },
  light: { type: 'tag', values: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'] },
};

/** Runs in the page. Describing what passes would take axe longer than the checks, so it is asked not to. */
async function findViolations(runOnly): Promise<string[]> {
  const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'] });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
}

/** Checks the page against WCAG 2.2 AA in the light theme, and its colours again in the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${AXE};undefined`);
  for (const theme of ['dark', 'light'] as const) {
    await setTheme(page, theme);
    expect(await page.evaluate(findViolations, CHECKS[theme]), `accessibility of ${page.url()} (${theme})`).toEqual([]);
  }
}
