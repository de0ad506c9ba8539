import type { Page } from '@playwright/test';
import { test as base, expect, signIn } from './browser';
import { startMcpServer } from './mcp-server';
import { startModel } from './model-server';
import { button } from './steps';

/**
 * `setUp` gives the organisation a model, servers and a policy, and opens the chat as its owner.
 * `script` maps a typed message to the model's replies, one for each step; a reply may be a function of the request.
 * Each server is the options of a test server, with its entry in the policy under `policy`.
 */
export const test = base.extend({
  setUp: async ({ org, page }, use) => {
    const running = [];

    await use(async ({ script = {}, servers = {}, policy = {}, model: settings = {} }) => {
      const model = await startModel((request) => {
        const replies = Object.entries(script).find(([text]) => request.lastUserText.includes(text))?.[1] ?? [];
        const since = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'user'));
        const reply = replies[since.filter(({ role }) => role === 'assistant').length] ?? { text: 'All done.' };
        return typeof reply === 'function' ? reply(request) : reply;
      });
      running.push(model);
      const { baseUrl } = model;
      await org.owner.api.post('models', {
        name: 'Atlas',
        provider: 'openai-compatible',
        baseUrl,
        model: 'atlas',
        ...settings,
      });

      const started = {};
      const entries = {};
      for (const [slug, { policy: entry, ...options }] of Object.entries(servers)) {
        started[slug] = await startMcpServer({ era: 'modern', ...options });
        running.push(started[slug]);
        await org.owner.api.post('servers', { slug, url: started[slug].url, name: options.name });
        entries[slug] = { trust: 'trusted', ...entry };
      }
      await org.owner.api.put('policy', { version: 1, servers: entries, ...policy });

      await signIn(page, org.owner);
      await page.goto(`${org.url}/chat`);
      return { model, ...started };
    });

    await Promise.all(running.map((each) => each.close()));
  },
});

export const messageBox = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
export const answers = (page: Page) => page.getByRole('article', { name: 'Answer', exact: true });
export const callRow = (page: Page, name: string) => page.getByRole('article', { name: `Call: ${name}` });
export const approvalCard = (page: Page) => page.getByRole('region', { name: /your approval/i });

export async function send(page: Page, text: string): Promise<void> {
  await messageBox(page).fill(text);
  await button(page, 'Send').click();
  await expect(page.getByRole('article', { name: 'Your message' }).last()).toContainText(text.slice(0, 100));
}

/** Waits for the turn to end with this in its answer. */
export async function expectAnswer(page: Page, text: string | RegExp = 'All done.'): Promise<void> {
  await expect(answers(page).last()).toContainText(text);
  await expect(button(page, 'Stop')).toBeHidden();
}

export const call = (name: string, input = {}) => ({ calls: [{ name, arguments: input }] });
