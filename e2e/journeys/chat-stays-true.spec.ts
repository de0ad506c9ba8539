import { expect } from '../support/browser';
import { answers, approvalCard, callRow, expectAnswer, messageBox, send, test } from '../support/chat';
import { newChat } from '../support/conversation';
import { latch } from '../support/latch';
import { call } from '../support/scripted';
import { button, look } from '../support/steps';

const server = (name: string, effect = 'read') => ({
  name,
  tools: { use: {} },
  policy: { tools: { use: { effect } } },
});

test('a chat keeps its choices through leaving and a pause, and says what became of a server', async ({
  page,
  org,
  setUp,
}) => {
  const { model } = await setUp({
    servers: { desk: server('Helpdesk'), wiki: server('Handbook'), crm: server('Customers') },
    script: { Look: [call('crm__use')] },
  });
  await org.addModel('Birch');
  await page.reload();
  const toggle = (name: string) => page.getByRole('switch', { name });
  await button(page, 'Model: Atlas').click();
  await page.getByRole('menuitemradio', { name: 'Birch' }).click();
  await button(page, '3 servers').click();
  await toggle('Helpdesk').uncheck();
  await toggle('Handbook').uncheck();
  await page.reload();
  await expect(button(page, 'Model: Birch')).toBeVisible();
  await send(page, 'Look it up');
  await expectAnswer(page);
  expect(model.requests[0].model).toBe('Birch');

  await org.api.post('servers/desk/pause');
  await button(page, '1 of 2 servers').click();
  await expect(page.getByRole('listitem').filter({ has: toggle('Helpdesk') })).toContainText('Paused by an admin');
  await toggle('Handbook').check();
  await expect(button(page, '2 servers')).toBeVisible();
  // The picker reads its list apart from the notice, so it can be behind when the next switch is changed.
  const switched = latch();
  await page.route('**/my/servers', (route) => switched.opened.then(() => route.continue()));
  await org.api.post('servers/desk/resume');
  await org.api.post('servers/wiki/pause');
  await org.api.delete('servers/crm');
  await expect(page.getByText('An admin has paused Handbook for now. An admin has removed Customers.')).toBeVisible();
  await expect(toggle('Helpdesk')).not.toBeChecked();
  await look(page, 'chat-servers-absent');
  await toggle('Helpdesk').check();
  switched.open();
  const path = `conversations/${page.url().split('/').at(-1)}`;
  await expect.poll(async () => (await org.api.get(path)).servers.sort()).toEqual(['desk', 'wiki']);
  await page.reload();
  await expect(callRow(page, 'Customers use')).toBeVisible();
});

test('stopped text is carried on, branches keep their place, and a search opens the branch that matches', async ({
  page,
  setUp,
}) => {
  const never = latch();
  async function* chunks() {
    yield 'Once upon a';
    await never.opened;
  }
  let plums = 0;
  const { model } = await setUp({
    servers: { desk: server('Helpdesk', 'write') },
    script: {
      Story: [() => ({ chunks: chunks() })],
      'Carry on': [{ text: 'time.' }],
      Fruit: [() => ({ text: ['Damson', 'Greengage'][plums++] })],
      Write: [call('desk__use')],
    },
  });
  await send(page, 'Story, please');
  await expect(answers(page)).toContainText('Once upon a');
  await button(page, 'Stop').click();
  await button(page, 'Carry on').click();
  await expectAnswer(page, 'time.');
  never.open();
  await expect(answers(page).first()).toContainText('Once upon a');
  expect(model.requests.at(-1).messages.at(-2)).toMatchObject({ role: 'assistant', content: 'Once upon a' });

  await send(page, 'Fruit?');
  await expectAnswer(page, 'Damson');
  await button(page, 'Regenerate').last().click();
  await expectAnswer(page, 'Greengage');
  await button(page, 'Previous branch').click();
  await expectAnswer(page, 'Damson');
  await expect(button(page, 'Next branch')).toBeFocused();

  await button(page, 'Edit message').first().click();
  await page.getByRole('textbox', { name: 'Edit your message' }).fill('Write instead');
  await page.keyboard.press('Enter');
  await expect(approvalCard(page)).toContainText('cannot tell where this call sends its data');
  await expect(button(page, 'Previous branch')).toBeDisabled();
  await button(page, 'Deny').click();
  await button(page, 'Previous branch').click();
  await expectAnswer(page, 'Damson');

  await page.getByRole('searchbox').fill('greengage');
  await page.getByRole('list', { name: 'Results' }).getByRole('link', { name: 'Greengage' }).click();
  await expectAnswer(page, 'Greengage');
  await expect(page).not.toHaveURL(/message=/);
});

test('a legacy server gets what was left in its form, which outlasts a reload and the question itself', async ({
  page,
  setUp,
}) => {
  const properties = {
    city: { type: 'string', title: 'City' },
    code: { type: 'string', title: 'Cost code', format: 'email', default: 'rooms@example.com' },
    seats: { type: 'integer', title: 'Seats', default: 4 },
    extras: {
      type: 'array',
      title: 'Extras',
      items: { type: 'string', enum: ['Screen', 'Tea'] },
      default: ['Screen'],
      maxItems: 1,
    },
    lunch: { type: 'boolean', title: 'Lunch', default: true },
  };
  const heard = [];
  const givesUp = latch();
  let asked = 0;
  async function run(_input, { elicit }) {
    const answer = elicit({ mode: 'form', message: 'Which room?', requestedSchema: { type: 'object', properties } });
    answer.catch(() => {});
    if (asked++ === 0) await givesUp.opened;
    else heard.push(await answer);
    return 'Over';
  }
  await setUp({
    servers: {
      rooms: {
        era: 'legacy',
        name: 'Rooms',
        tools: { book: { run } },
        policy: { tools: { book: { effect: 'read' } } },
      },
    },
    script: { Book: [call('rooms__book')] },
  });
  const form = page.getByRole('region', { name: 'Rooms has a question' });
  await send(page, 'Book a room');
  await expect(form).toContainText('may stop waiting');
  await expect(form).not.toContainText('Expires');
  await form.getByLabel('City').fill('Leeds');
  await form.getByLabel('Cost code').clear();
  await form.getByLabel('Lunch').uncheck();
  await page.reload();
  await expect(form.getByLabel('City')).toHaveValue('Leeds');
  givesUp.open();
  await expectAnswer(page);
  await expect(page.getByText('City: Leeds')).toBeVisible();
  await look(page, 'chat-question-closed');

  await send(page, 'Book again');
  await form.getByLabel('Tea').check();
  await button(form, 'Send to Rooms').click();
  await expect(form.getByRole('alert')).toHaveText('Extras: Choose at most 1.');
  for (const extra of ['Screen', 'Tea']) await form.getByLabel(extra).uncheck();
  await form.getByLabel('Seats').clear();
  await button(form, 'Send to Rooms').click();
  await expect.poll(() => heard).toEqual([{ action: 'accept', content: { city: 'Leeds', extras: [], lunch: false } }]);
  await expect(form).toBeHidden();
  await expect(page.getByText('City: Leeds')).toBeHidden();
});

test('a phone shows the title and what waits, has controls for a finger, and loses nothing to a stray key', async ({
  page,
  org,
  setUp,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await setUp({ servers: { desk: server('Helpdesk', 'write') }, script: { Write: [call('desk__use')] } });
  const tooSmall = () =>
    page.locator('button, a:not(p a), input:not([type=checkbox]), textarea, [role^=menuitem]').evaluateAll((all) =>
      all
        .filter((each) => each.checkVisibility() && !each.matches('[href="#main"]'))
        .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
        .map((each) => each.outerHTML),
    );
  await (await newChat(org.api)).say('Write elsewhere');
  await send(page, 'Write here');
  await page.reload();
  await expect(approvalCard(page)).toBeVisible();
  expect((await page.getByRole('heading', { name: 'Write here' }).boundingBox()).width).toBeGreaterThan(70);
  await expect(page.getByRole('link', { name: '1 waiting in your inbox' })).toBeInViewport();
  expect(await tooSmall()).toEqual([]);
  await look(page, 'chat-phone');

  const drawer = page.getByRole('dialog', { name: 'Navigation' });
  await button(page, 'Open navigation').click();
  await button(drawer, 'Options for Write here').click();
  await expect(page.getByRole('menuitem', { name: 'Delete' })).toBeInViewport({ ratio: 1 });
  expect(await tooSmall()).toEqual([]);
  await look(page, 'chat-phone-menu');
  await page.keyboard.press('Escape');
  await expect(button(drawer, 'Options for Write here')).toBeFocused();
  await drawer.getByRole('link', { name: 'Write here' }).click();
  await expect(drawer).toBeHidden();

  await button(page, 'Chat options').press('Enter');
  await page.keyboard.press('r');
  await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.getByLabel('Title').fill(' ');
  for (const _time of [1, 2, 3]) await page.keyboard.press('Escape');
  await page.mouse.click(5, 800);
  await button(page, 'Rename').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText('This cannot be left empty.');
  await button(page, 'Cancel').click();
  await expect(button(page, 'Chat options')).toBeFocused();
  await expect(messageBox(page)).toBeInViewport({ ratio: 1 });
});
