import { expect, signIn } from '../support/browser';
import { approvalCard, expectAnswer, send, test } from '../support/chat';
import { helpDesk } from '../support/desk';
import { latch } from '../support/latch';
import { startOAuthServer } from '../support/oauth-server';
import { amendPolicy } from '../support/org';
import { shot } from '../support/screens';
import { button, fill, press } from '../support/steps';

test('one button for several calls takes along what was entered for each', async ({ page, org, setUp }) => {
  const calls = ['a', 'b', 'c'].map((name) => ({ name: 'desk__reply', arguments: { to: `${name}@example.com` } }));
  const rules = [{ id: 'replies', when: { tool: 'reply' }, then: 'ask', approvers: 'finance' }];
  await setUp(helpDesk({ script: { Reply: [{ calls }] }, groups: ['finance'], policy: { rules } }));
  const colleague = await org.addMember({ groups: ['finance'] });
  await send(page, 'Reply to a@example.com, b@example.com and c@example.com');

  await page.getByLabel('Reason for finance').first().fill('They asked twice');
  await button(page, 'Deny with a note').last().click();
  await expect(approvalCard(page)).toContainText('One call above needs a separate answer.');
  await shot(page, 'batch-entered');
  await press(page, 'Approve the other 2');
  await expect(page.getByLabel('Tell the model why')).toBeVisible();
  const reasons = async () => (await colleague.api.get('approvals')).items.map(({ reason }) => reason).sort();
  await expect.poll(reasons).toEqual(['They asked twice', undefined]);
});

test('a long paste into an edit is attached, and the edit is forgotten with its chat', async ({ page, org, setUp }) => {
  await setUp({});
  await send(page, 'Hello');
  await expectAnswer(page);

  await press(page, 'Edit message');
  await page.getByLabel('Edit your message').fill('A private thought');
  await page.getByLabel('Edit your message').evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'Somebody else wrote this. '.repeat(50));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole('button', { name: /^Pasted text\.txt/ })).toBeVisible();
  await shot(page, 'edit-pasted');

  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  expect(await stored()).toContain('A private thought');
  await press(page, 'Chat options');
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await press(page, 'Delete');
  await expect(page).toHaveURL(`${org.url}/chat`);
  expect(await stored()).not.toContain('A private thought');
});

test('a client’s token is offered only the lifetimes that the organisation allows', async ({ page, org }) => {
  await org.equip(helpDesk({ policy: { clients: {} } }));
  await signIn(page, org.owner);
  await org.api.patch('settings', { tokenDays: 3 });
  await page.goto(`${org.url}/account/clients`);
  await press(page, 'Make a token');
  await fill(page, 'Name', 'Build agent');
  await expect(page.getByLabel('Expires after').getByRole('option')).toHaveText(['3 days']);
  await press(page, 'Create token');
  await expect(page.getByLabel('Token', { exact: true })).toHaveValue(/^gate_/);
  await shot(page, 'client-token');
});

test('the choice of a client’s servers names those that are only for the chat', async ({ page, org }) => {
  await org.equip(helpDesk({ policy: { clients: {} } }));
  await amendPolicy(org.api, (policy) => Object.assign(policy.servers.desk, { data: 'confidential' }));
  await signIn(page, org.owner);
  await page.goto(`${org.url}/account/clients`);
  await press(page, 'Make a token');
  await expect(page.getByRole('dialog')).toContainText(/Only in the chat: desk\. Your organisation/i);
  await shot(page, 'client-chat-only');
});

test('connecting an account from a project’s new chat comes back to that project', async ({
  app,
  page,
  org,
  setUp,
}) => {
  const oauth = await startOAuthServer({ era: 'modern', callbackUrl: `${app.url}/api/oauth/callback` });
  await setUp({});
  await org.api.post('servers', { slug: 'notes', name: 'Notes', url: oauth.server.url });
  async function signInAs(account) {
    await page.getByRole('textbox', { name: 'Account', exact: true }).fill(account);
    await press(page, 'Continue');
  }
  await page.goto(`${org.url}/admin/servers/notes`);
  await press(page, 'Connect');
  await signInAs('ada');
  await expect(page.getByText('whoami').first()).toBeVisible();
  await amendPolicy(
    org.api,
    (policy) => (policy.servers = { notes: { trust: 'trusted', tools: { whoami: { effect: 'read' } } } }),
  );

  const member = await org.addMember();
  const { id } = await member.api.post('projects', { name: 'Minutes' });
  await page.context().clearCookies();
  await signIn(page, member);
  await page.goto(`${org.url}/chat?project=${id}`);
  await press(page, '1 server');
  await press(page, 'Connect your account');
  await signInAs('grace');
  await expect(page.getByRole('heading', { name: 'Minutes' })).toBeVisible();
  await oauth.close();
});

test('a screen reader is not given the start of a long answer as if it were all of it', async ({ page, setUp }) => {
  const rest = latch();
  async function* chunks() {
    await rest.opened;
    yield '**Long** answer. '.repeat(30);
  }
  await setUp({ script: { Hello: [() => ({ chunks: chunks() })] } });
  await send(page, 'Hello');
  const announced = page
    .getByRole('main')
    .getByRole('status')
    .filter({ hasText: /answer/i });
  await expect(announced).toHaveText('Answering.');
  rest.open();
  await expect(announced).toHaveText('A long answer is ready.');
});
