import { z } from 'zod';
import { OUTCOMES } from '@/lib/host/policy/levels';
import { DAY_MS } from '@/lib/platform/durations';

const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;

/** An empty parameter is no filter, and case and stray spaces do not matter. */
const typed = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() || undefined : value),
    schema.optional(),
  );

const word = typed(z.string().max(500));
const id = typed(z.guid('This is not an id.'));

export const flag = typed(z.stringbool({ error: 'Use true or false.' }));

const IsoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** A date alone is a whole day in UTC: its start, or with `end` the start of the next. */
const moment = (end: boolean) =>
  typed(
    z.string().transform((given, context) => {
      // A plus sign that was not escaped arrives as a space.
      const text = given
        .toUpperCase()
        .replace(/^(\S{10}) /, '$1T')
        .replace(' ', '+');
      const zoned = DATE_ONLY.test(text) || /(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`;
      const time = Date.parse(zoned) + (end && DATE_ONLY.test(text) ? DAY_MS : 0);
      if (IsoTime.safeParse(text).success && time >= 0 && new Date(time).getUTCFullYear() <= 9999)
        return new Date(time);
      context.addIssue('Give a date such as 2026-03-31, or a time such as 2026-03-31T09:00:00Z.');
      return z.NEVER;
    }),
  );

export const Period = z
  .object({ from: moment(false), to: moment(true) })
  .refine(({ from, to }) => !from || !to || from <= to, { path: ['to'], error: 'The end is before the start.' });

export const Filters = Period.safeExtend({
  q: word.describe('Any id, an event’s number, an email address, a server or a type'),
  type: word
    .refine((types = '') => types.split(/[\s,]+/).length <= 20, 'Give at most 20 types.')
    .describe('One type, or up to 20 separated by commas'),
  actor: word.describe('A member’s id or email address'),
  server: word,
  source: word,
  crossServer: flag,
  decision: typed(z.enum(OUTCOMES)),
  outcome: word,
  callId: id,
  conversationId: id,
});
export type Filters = z.output<typeof Filters>;
