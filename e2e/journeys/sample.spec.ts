import { expectAccessible } from '../support/accessibility';
import { expect, signIn } from '../support/browser';
import { approvalCard, callRow, expectAnswer, messageBox, send, test } from '../support/chat';
import { shot } from '../support/screens';
import { button } from '../support/steps';

test('the sample is added, shows a read, a write and a block, and is removed', async ({ page, org }) => {
  await signIn(page, org.owner);
  await page.goto(`${org.url}/admin/servers`);
  await button(page, 'Try the sample').click();
  await expect(page.getByRole('row')).toHaveCount(4);
  await shot(page, 'sample-servers');

  const start = async (text) => {
    await page.getByRole('list', { name: 'Suggested prompts' }).getByText(text).click();
  };
  await page.getByRole('link', { name: 'Try it in a chat' }).click();
  await start('Which support tickets are open?');
  await expectAnswer(page, 'Bulk pricing');
  await shot(page, 'sample-read');

  await send(page, 'Reply to ticket 1042 to say that a replacement ships today.');
  await expect(approvalCard(page)).toContainText('office@tern.example');
  await shot(page, 'sample-write');
  await button(page, 'Approve once').click();
  await expectAnswer(page, 'accepted the reply');

  await page.goto(`${org.url}/chat`);
  await start('Summarise ticket 1043.');
  await expectAnswer(page, 'Do you give a discount');
  await expect(callRow(page, 'Sample web reader')).toContainText('Blocked');
  await shot(page, 'sample-block');
  await expectAccessible(page);

  await send(page, 'Write me a poem');
  await expectAnswer(page, 'scripted model');
  await messageBox(page).pressSequentially('/triage');
  await page.getByRole('option', { name: 'Triage a ticket' }).click();
  await button(page, '1041').click();
  await button(page, 'Add to the message').click();
  await button(page, 'Send').click();
  await expectAnswer(page, 'old VAT number');
  await shot(page, 'sample-prompt');

  await page.goto(`${org.url}/admin/servers`);
  await button(page, 'Remove the sample').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await expect(page.getByText('No servers yet')).toBeVisible();
});
