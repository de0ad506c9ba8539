/**
 * One value for the whole process. Next evaluates a module separately for instrumentation, routes and pages, and
 * only `globalThis` is common to those copies.
 */
export function shared<T>(key: string, init: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  const symbol = Symbol.for(`gatehouse.${key}`);
  holder[symbol] ??= init();
  return holder[symbol] as T;
}
