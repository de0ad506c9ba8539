/** The lists that a server offers, and may announce a change to. */
export const LISTS = ['tools', 'resources', 'prompts'] as const;

export type ListName = (typeof LISTS)[number];
