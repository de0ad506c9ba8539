import { expectAccessible, shot } from './browser';

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const fill = (page, label, value) => page.getByLabel(label, { exact: true }).fill(value);

/** Checks the screen's accessibility, and keeps its screenshots. */
export async function look(page, name) {
  await expectAccessible(page);
  await shot(page, name);
}
