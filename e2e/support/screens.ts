import type { Page } from '@playwright/test';

export async function setTheme(page: Page, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  // A colour in mid-transition has neither theme's contrast.
  await page.evaluate(() => {
    for (const animation of document.getAnimations()) {
      if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
    }
  });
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
