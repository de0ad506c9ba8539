import { existsSync } from 'node:fs';
import { findProgram } from './find-program.js';
import { fail, say, succeeds } from './run.js';

/**
 * The Chromium in CHROMIUM_PATH or on PATH. Without one, Playwright uses its own download. The headless shell comes
 * first: it is the same engine without the browser's own interface, and takes much less CPU.
 */
export function findChromium() {
  return (
    process.env.CHROMIUM_PATH ||
    findProgram(['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'])
  );
}

function installFromDistribution() {
  if (!findProgram(['apt-get'])) return false;
  const asRoot = process.getuid() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = (...args) => {
    const [program, ...rest] = [...asRoot, 'apt-get', ...args];
    return succeeds(program, rest, { env: { DEBIAN_FRONTEND: 'noninteractive' } });
  };
  return apt('update') && apt('install', '-y', 'chromium');
}

/** Makes sure that the browser tests have a Chromium, and says which. */
export async function provideChromium() {
  const found = findChromium();
  if (found && !existsSync(found)) fail(`CHROMIUM_PATH names ${found}, which does not exist. Correct or unset it.`);
  if (found) return say(`Using Chromium at ${found}.`);

  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return say("Using Playwright's Chromium.");
  say("No Chromium is on PATH. Downloading Playwright's…");
  if (succeeds('playwright', ['install', 'chromium'])) return say("Installed Playwright's Chromium.");
  say("That failed. Trying the distribution's package…");
  if (installFromDistribution()) return say(`Installed the chromium package, at ${findChromium()}.`);
  fail('Could not install Chromium. Install it or Chrome yourself, and put it on PATH or set CHROMIUM_PATH to it.');
}
