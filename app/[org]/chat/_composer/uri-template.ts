// RFC 6570, for variables whose values are single texts.

const EXPRESSION = /\{([+#./;?&]?)([^}]*)\}/g;

const namesIn = (list: string): string[] => list.split(',').map((name) => name.replace(/\*$|:\d+$/, ''));

/** A query's parameters may be left out; the rest are needed. */
export function variablesOf(template: string): { name: string; required: boolean }[] {
  const variables = [...template.matchAll(EXPRESSION)].flatMap(([, operator, list = '']) =>
    namesIn(list).map((name) => ({ name, required: operator !== '?' && operator !== '&' })),
  );
  return [...new Map(variables.map((variable) => [variable.name, variable])).values()];
}

export function expand(template: string, values: Record<string, string>): string {
  return template.replace(EXPRESSION, (_whole, operator: string, list: string) => {
    const reserved = operator === '+' || operator === '#';
    const named = operator !== '' && '?&;'.includes(operator);
    const encode = reserved ? encodeURI : encodeURIComponent;
    const items = namesIn(list)
      .filter((name) => Object.hasOwn(values, name))
      .map((name) => (named ? `${name}=` : '') + encode(values[name] ?? ''));
    if (items.length === 0) return '';
    const separator = operator === '?' ? '&' : reserved || operator === '' ? ',' : operator;
    return (operator === '+' ? '' : operator) + items.join(separator);
  });
}
