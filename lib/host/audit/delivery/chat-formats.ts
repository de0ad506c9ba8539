import { clip } from '@/lib/platform/clip';

/** Slack refuses a section of more than 3,000 characters, and a refused message would block the ones behind it. */
const LONGEST_SLACK_TEXT = 2900;

/** A notice for people. Its text may hold a server's words, so each format carries it where nothing is markup. */
export type Notice = { title: string; text: string; link: { label: string; url: string } };

/** Whether a webhook of this kind is a chat channel, which gets notices and not the audit. */
export const isChannel = (kind: string): kind is 'slack' | 'teams' => kind === 'slack' || kind === 'teams';

export const chatMessage = (kind: 'slack' | 'teams', notice: Notice): object =>
  kind === 'slack' ? slackMessage(notice) : teamsMessage(notice);

function slackMessage({ title, text, link }: Notice): object {
  return {
    text: title,
    unfurl_links: false,
    blocks: [
      { type: 'section', text: { type: 'mrkdwn', text: `*${title}*` } },
      {
        type: 'section',
        text: { type: 'plain_text', text: clip(escapeForSlack(text), LONGEST_SLACK_TEXT), emoji: false },
      },
      { type: 'section', text: { type: 'mrkdwn', text: `<${escapeForSlack(link.url)}|${link.label}>` } },
    ],
  };
}

function teamsMessage({ title, text, link }: Notice): object {
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.4',
    body: [
      { type: 'TextBlock', text: title, weight: 'Bolder', wrap: true },
      { type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] },
    ],
    actions: [{ type: 'Action.OpenUrl', title: link.label, url: link.url }],
  };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
