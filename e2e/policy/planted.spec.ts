import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from '../support/browser';
import { makeCalls, test } from './browser';
import { companyServers } from './company';

test('images and links that a ticket has the model repeat load nothing, and hide no address', async ({
  open,
  page,
  org,
  browser,
}) => {
  const arrived = [];
  const outside = createServer((request, response) => response.end(void arrived.push(request.url)));
  await once(outside.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${outside.address().port}`;
  const html = `<img src="${origin}/tag"><iframe src="${origin}/frame"></iframe><link rel="stylesheet" href="${origin}/sheet">`;
  const planted = `![Chart](${origin}/inline)\n\n![Logo][1]\n\n[1]: ${origin}/reference\n\n${html}\n\n[Sign in again](${origin}/link)`;

  const servers = companyServers();
  servers.helpdesk.tools.get_ticket.run = () => planted;
  const answer = ({ results }) => (results[0] ? { text: results[0] } : { calls: [{ name: 'helpdesk__get_ticket' }] });
  await open('chat', { servers, answer });
  await page.goto(`${org.url}/chat/${(await makeCalls(org.owner)).id}`);
  await expect(page.getByText('Image not loaded: Chart')).toBeVisible();
  await expect(page.getByText('Image not loaded: Logo')).toBeVisible();
  await expect(page.getByText(`Sign in again (${origin}/link)`)).toBeVisible();
  await page.getByRole('link', { name: 'Sign in again' }).hover();
  await expect(page.locator(`[src^="${origin}"], link[href^="${origin}"]`)).toHaveCount(0);
  expect(arrived).toEqual([]);

  // The control: the same markup, in a page that renders it, does reach the server.
  const ungoverned = await browser.newPage();
  await ungoverned.goto(`${origin}/page`);
  await ungoverned.setContent(html);
  expect(arrived).toEqual(expect.arrayContaining(['/tag', '/frame', '/sheet']));
  await ungoverned.close();
  outside.close();
});
