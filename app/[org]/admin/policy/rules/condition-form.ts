import type { Condition, Operator } from '@/lib/host/policy/condition-schema';
import { operatorOf } from '@/lib/host/policy/describe';
import { listOf } from '@/lib/host/policy/levels';
import { parseValue, showValue, splitValues } from '../_parts/typed-value';

/** A condition as its three boxes hold it. */
export type ConditionForm = {
  key: number;
  argument: string;
  operator: Operator | 'absent';
  text: string;
  optional: boolean;
};

export function formOf(condition: Condition, key: number): ConditionForm {
  const operator = operatorOf(condition);
  const values = operator === 'present' ? [] : listOf<unknown>(condition[operator]);
  return {
    key,
    argument: condition.path.slice(1),
    operator: condition.present === false ? 'absent' : operator,
    text: condition.matches ?? values.map(showValue).join(', '),
    optional: condition.optional ?? false,
  };
}

/** Not yet validated: a value that does not suit its operator is left for the schema to refuse. */
export function conditionOf({ argument, operator, text, optional }: ConditionForm): Condition {
  const path = `/${argument.trim().replace(/^\//, '')}`;
  if (operator === 'present' || operator === 'absent') return { path, present: operator === 'present' };
  return { path, [operator]: operandOf(operator, text), ...(optional && { optional }) };
}

function operandOf(operator: Operator, text: string): unknown {
  if (operator === 'matches') return text;
  if (operator === 'equals' || operator === 'above' || operator === 'below') return parseValue(text);
  return splitValues(text).map(parseValue);
}
