import { allOf, anyOf } from '@/lib/platform/words';
import type { Condition, Operator } from './condition-schema';
import type { FlowEntry, RuleEntry } from './document';
import { ANY_OTHER, CLIENT, listOf, type Outcome, UPLOAD } from './levels';
import type { TestResult } from './scenario';

const anyValueOf = (values: unknown[]): string => anyOf(new Set(values.map(String)));

export const OPERATOR_WORDS: Record<Operator, string> = {
  equals: 'is',
  in: 'is one of',
  notIn: 'is none of',
  above: 'is above',
  below: 'is below',
  present: 'is given',
  emailDomainIn: 'is an address at',
  emailDomainNotIn: 'is an address outside',
  urlHostIn: 'is a URL on',
  urlHostNotIn: 'is a URL outside',
  pathUnder: 'is a path under',
  matches: 'matches the pattern',
};

export function operatorOf(condition: Condition): Operator {
  return (Object.keys(OPERATOR_WORDS) as Operator[]).find((name) => condition[name] !== undefined) ?? 'equals';
}

function conditionPhrase(condition: Condition): string {
  const name = `“${condition.path.slice(1)}”`;
  const operator = operatorOf(condition);
  if (operator === 'present') return `${name} ${condition.present ? 'is given' : 'is left out'}`;
  const values = anyValueOf(listOf<unknown>(condition[operator]));
  return `${name}${condition.optional ? ', if given,' : ''} ${OPERATOR_WORDS[operator]} ${values}`;
}

function toolPhrase({ server, tool, effect }: RuleEntry['when']): string {
  const kind = effect ? `${anyValueOf(listOf(effect))} tool` : 'tool';
  let subject = `any ${kind}`;
  if (tool && tool !== '*') subject = tool.includes('*') || effect ? `a ${kind} named ${tool}` : tool;
  return `${subject} on ${server ?? 'any server'}`;
}

export function ruleSentence({ when, then: outcome, approvers }: RuleEntry): string {
  const who = when.groups ? `someone in ${anyValueOf(when.groups)}` : 'anyone';
  const conditions = (when.arguments ?? []).map(conditionPhrase);
  if (when.exposed !== undefined) conditions.push(`the chat is ${when.exposed ? '' : 'not '}exposed`);
  const second = approvers ? `, then someone else in ${allOf(listOf(approvers))}` : '';
  const action = { allow: 'skip the usual approval', ask: `ask them${second}`, deny: 'deny the call' }[outcome];
  return `When ${who} calls ${toolPhrase(when)}${conditions.map((text) => ` and ${text}`).join('')}, ${action}.`;
}

/** What a test expects and what it got, in words that differ whenever it fails. */
export function testPhrases({ expected, expectedApprovers, decision }: Omit<TestResult, 'name' | 'passed'>): {
  expects: string;
  gets: string;
} {
  const phrase = (outcome: Outcome, approvers: string[]): string =>
    expectedApprovers === null || outcome !== 'ask'
      ? outcome
      : `ask with ${approvers.length > 0 ? `a second person from ${allOf(approvers)}` : 'no second person'}`;
  return { expects: phrase(expected, expectedApprovers ?? []), gets: phrase(decision.outcome, decision.approvers) };
}

const FLOW_VERBS: Record<Outcome, string> = { allow: 'may go', ask: 'needs approval to go', deny: 'never goes' };

export function flowSentence({ from, to, tool, groups, then: outcome }: FlowEntry): string {
  const data = `Data from ${from === UPLOAD ? 'attachments' : from === CLIENT ? 'clients' : from}`;
  return `${data} ${FLOW_VERBS[outcome]} to ${tool ? `${tool} on ` : ''}${to === ANY_OTHER ? 'any other server' : to}${groups ? `, for ${anyValueOf(groups)}` : ''}.`;
}
