import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { startApp } from './app';
import { createOrg } from './app-org';

export { expect, startApp };

export type WorkerOptions = { database: 'embedded' | 'postgres' };

type App = Awaited<ReturnType<typeof startApp>>;
type Org = Awaited<ReturnType<typeof createOrg>>;

export const test = base.extend<{ org: Org }, WorkerOptions & { app: App }>({
  database: ['embedded', { option: true, scope: 'worker' }],
  // One app serves all of a worker's tests, each in its own organisation.
  app: [
    async ({ database }, use) => {
      const app = await startApp({ database });
      await use(app);
      await app.close();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  org: async ({ app }, use, testInfo) => {
    const earlier = app.output().length;
    await use(await createOrg(app));
    if (testInfo.status !== testInfo.expectedStatus) console.log(`The app's log:\n${app.output().slice(earlier)}`);
  },
});

/** Gives the page's browser this person's session. Go to a page afterwards. */
export async function signIn(page: Page, person: Org['owner']): Promise<void> {
  await page.context().addCookies([(await person.session()).cookie]);
}

async function setTheme(page: Page, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  // A colour in mid-transition has neither theme's contrast.
  await page.evaluate(() => {
    for (const animation of document.getAnimations()) {
      if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
    }
  });
}

/** Checks the page against WCAG 2.2 AA in the light theme, and its colours again in the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  const axe = () => new AxeBuilder({ page }).setLegacyMode();
  const checks = {
    dark: axe().withRules(['color-contrast', 'link-in-text-block']),
    light: axe().withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']),
  };
  for (const theme of ['dark', 'light'] as const) {
    await setTheme(page, theme);
    const { violations } = await checks[theme].analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
    );
    expect(found, `accessibility of ${page.url()} (${theme})`).toEqual([]);
  }
}

/** With SCREENSHOTS set, saves the page as it looks in each theme and on a phone, for a person to look at. */
export async function shot(page: Page, name: string): Promise<void> {
  if (!process.env.SCREENSHOTS) return;
  const save = (suffix: string) =>
    page.screenshot({ path: `test-results/screens/${name}${suffix}.png`, fullPage: true, animations: 'disabled' });
  const viewport = page.viewportSize();
  await setTheme(page, 'dark');
  await save('-dark');
  await setTheme(page, 'light');
  await save('');
  await page.setViewportSize({ width: 390, height: 844 });
  await save('-phone');
  await page.setViewportSize(viewport);
}
