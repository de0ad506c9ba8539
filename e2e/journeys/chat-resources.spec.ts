import { expectAccessible } from '../support/accessibility';
import { expect } from '../support/browser';
import { callRow, expectAnswer, messageBox, test } from '../support/chat';
import { shot } from '../support/screens';
import { button } from '../support/steps';

test('resources are attached with @ and prompts started with /', async ({ page, setUp }) => {
  const { model, wiki } = await setUp({
    servers: {
      wiki: {
        name: 'Wiki',
        resources: {
          'wiki://handbook': { name: 'Handbook', text: 'Holidays are 28 days.' },
          'wiki://teams/{team}': { name: 'Team page', text: (uri) => `The page at ${uri}` },
        },
        prompts: {
          brief: {
            description: 'Brief me on a team',
            arguments: [{ name: 'team', required: true }],
            text: ({ team }) => `Write a brief on ${team}.`,
          },
        },
        completions: { team: ['design', 'delivery', 'finance'] },
        policy: { resources: true, prompts: true },
      },
    },
  });
  const lastRequest = () => JSON.stringify(model.requests.at(-1).messages);

  await messageBox(page).pressSequentially('Summarise @');
  await expect(page.getByRole('option')).toHaveCount(2);
  await shot(page, 'chat-mention');
  await expectAccessible(page);
  await page.keyboard.type('hand\n@team\n');
  await page.keyboard.type('fin');
  await button(page, 'finance').click();
  await button(page, 'Add to the message').click();
  await expect(messageBox(page)).toBeFocused();
  await page.keyboard.press('Enter');
  await expectAnswer(page);
  expect(lastRequest()).toContain('Holidays are 28 days.');
  expect(lastRequest()).toContain('The page at wiki://teams/finance');
  await expect(page.getByRole('list', { name: 'Sources' })).toContainText('Wiki');

  await button(page, 'Use a prompt').click();
  await page.getByRole('option', { name: 'brief' }).click();
  await page.keyboard.type('de');
  await expect(page.getByRole('list', { name: 'Suggestions for team' })).toHaveText('designdelivery');
  await shot(page, 'chat-prompt');
  await expectAccessible(page);
  await button(page, 'design').click();
  await button(page, 'Add to the message').click();
  await button(page, 'Send').click();
  await expect(callRow(page, 'Wiki brief')).toContainText('Done');
  await expectAnswer(page);
  expect(lastRequest()).toContain('Write a brief on design.');
  expect(wiki.received.filter(({ method }) => method === 'prompts/get')).toHaveLength(1);
  await shot(page, 'chat-resources');
});
