import type { z } from 'zod';
import { anyOf } from './words';

type Issue = z.core.$ZodRawIssue;
type Bound = Extract<Issue, { code: 'too_small' | 'too_big' }>;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object with named fields',
  record: 'an object with named fields',
};

const FORMATS: Record<string, string> = {
  email: 'an email address, such as ada@example.com',
  url: 'a full address, such as https://example.com',
  guid: 'an id as Gatehouse gave it',
  uuid: 'an id as Gatehouse gave it',
  date: 'a date, such as 2026-03-31',
  datetime: 'a date and time, such as 2026-03-31T09:00:00Z',
};

const REQUIRED = 'This cannot be left empty.';

function boundWords(issue: Bound): string {
  const small = issue.code === 'too_small';
  const bound = Number(small ? issue.minimum : issue.maximum);
  const amount = bound.toLocaleString('en-GB', { maximumFractionDigits: 20 });
  const limit = `${issue.exact ? 'exactly' : small ? 'at least' : 'at most'} ${amount}`;
  if (issue.origin === 'string') return small && bound === 1 ? REQUIRED : `Use ${limit} characters.`;
  if (issue.origin === 'array' || issue.origin === 'set') return `Choose ${limit}.`;
  return `Enter a number ${issue.inclusive === false ? `${small ? 'above' : 'below'} ${amount}` : `of ${limit}`}.`;
}

const choose = (values: readonly unknown[]): string => `Choose ${anyOf(values.map(String))}.`;

/** Says what a field needs, for a person, wherever its schema has no message of its own. */
export function issueWords(issue: Issue): string | undefined {
  switch (issue.code) {
    // Only a program sends a field that does not exist.
    case 'unrecognized_keys':
      return undefined;
    case 'invalid_type':
      return issue.input === undefined ? REQUIRED : `This must be ${KINDS[issue.expected] ?? 'another kind of value'}.`;
    case 'too_small':
    case 'too_big':
      return boundWords(issue);
    case 'invalid_value':
      return choose(issue.values);
    case 'invalid_format':
      return FORMATS[issue.format] ? `Enter ${FORMATS[issue.format]}.` : 'This is not written in the expected form.';
    case 'not_multiple_of':
      return `Enter a multiple of ${issue.divisor}.`;
    case 'invalid_key':
    case 'invalid_element':
      return issue.issues[0]?.message;
    default:
      return 'options' in issue && Array.isArray(issue.options)
        ? choose(issue.options)
        : 'This value cannot be used here.';
  }
}
