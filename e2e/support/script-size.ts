import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';

/** Returns the function that gives the gzipped size, in kB, of the scripts that the page has loaded since. */
export function watchScripts(page: Page): () => Promise<number> {
  const bodies: Promise<Buffer>[] = [];
  const note = (response) => response.request().resourceType() === 'script' && bodies.push(response.body());
  page.on('response', note);
  return async () => {
    page.off('response', note);
    return (await Promise.all(bodies)).reduce((total, body) => total + gzipSync(body).length, 0) / 1000;
  };
}
