import { pdf } from '../models/files';
import { startMockProviders } from '../models/mock-providers';
import { expect, signIn } from '../support/browser';
import { approvalCard, callRow, expectAnswer, send, test } from '../support/chat';
import { startEverything } from '../support/everything';
import { shot } from '../support/screens';
import { button } from '../support/steps';

/** Noise does not compress, so this PNG is larger than Anthropic takes. */
function largePicture() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 2400, height: 600 });
  const pixels = new ImageData(canvas.width, canvas.height);
  new Uint32Array(pixels.data.buffer).forEach((_, at, all) => {
    all[at] = (Math.random() * 2 ** 24) | 0xff000000;
  });
  canvas.getContext('2d').putImageData(pixels, 0, 0);
  return canvas.toDataURL().split(',')[1];
}

test('a governed chat over Anthropic’s wire format, with a server that we did not write', async ({
  page,
  org,
  app,
}) => {
  const [mock, everything] = await Promise.all([startMockProviders(), startEverything()]);
  try {
    const { api } = org.owner;
    const script = [
      ['sums__get_sum', { a: 2, b: 40 }],
      ['echo__echo', { message: 'It is 42' }],
      ['echo__get-env', {}],
    ];
    mock.answer((_, { messages }) => {
      const results = messages.filter(({ role }) => role === 'tool');
      const call = script[results.length];
      return call ? { call } : { content: results[1].content, usage: { input_tokens: 0, output_tokens: 900 } };
    });
    await api.post('models', mock.model('anthropic', { name: 'Claude', prices: { input: 0, output: 1000 } }));
    await api.patch('budgets', { member: 1.1 });
    for (const slug of ['sums', 'echo']) await api.post('servers', { slug, name: slug, url: everything.url });
    await api.put('policy', {
      version: 1,
      servers: {
        sums: { trust: 'trusted', tools: { 'get-sum': { effect: 'read' } } },
        echo: { trust: 'trusted', tools: { echo: { effect: 'write' } } },
      },
    });
    await signIn(page, org.owner);
    await page.goto(`${org.url}/chat`);

    await test.step('a large picture is made small enough, and a PDF goes as it is', async () => {
      const buffer = Buffer.from(await page.evaluate(largePicture), 'base64');
      expect(buffer.length).toBeGreaterThan(3_750_000);
      await page.locator('input[type=file]').setInputFiles([
        { name: 'board.png', mimeType: 'image/png', buffer },
        { name: 'plan.pdf', mimeType: 'application/pdf', buffer: pdf('The plan') },
      ]);
      const attached = page.getByRole('list', { name: 'Attached' });
      await expect(attached.getByText(/\d (KiB|B)$/)).toHaveCount(2);
      await expect(attached).toContainText('board.jpg');
      await send(page, 'Add them up, and pass it on');
      await expect(approvalCard(page)).toContainText('It is 42');
      const sources = mock.sent[0].body.messages[0].content.flatMap(({ source }) => source?.media_type ?? []);
      expect(sources.sort()).toEqual(['application/pdf', 'image/jpeg']);
    });

    await test.step('the card outlives a restart, and an unlisted tool is blocked', async () => {
      await app.restart();
      await page.reload();
      await button(approvalCard(page), 'Approve once').click();
      await expectAnswer(page, 'Echo: It is 42');
      await expect(callRow(page, 'echo get-env')).toContainText('Blocked');
      await expect(page.getByText(/Your monthly budget of \$1\.10 is \d+% used/)).toBeVisible();
      await shot(page, 'reference-server');
    });

    const audit = async (query) => (await api.get(`audit?${query}`)).items;
    expect(await audit('type=call.finished&server=echo')).toHaveLength(1);
    expect(await audit('type=call.decided&crossServer=true&server=echo&decision=ask')).toMatchObject([
      { tool: 'echo', sources: expect.arrayContaining(['sums', 'upload']) },
    ]);
  } finally {
    await Promise.all([mock.close(), everything.close()]);
  }
});
