import { expectAccessible } from './accessibility';
import { shot } from './screens';

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

export const press = (scope, name) => button(scope, name).click();

export const fill = (page, label, value) => page.getByLabel(label, { exact: true }).fill(value);

/** Checks the screen's accessibility, and keeps its screenshots. */
export async function look(page, name) {
  await expectAccessible(page);
  await shot(page, name);
}
