import { allOf, anyOf } from '@/lib/platform/words';
import { kindsInWords } from './detectors';
import {
  CLIENT,
  type Effect,
  type Outcome,
  PROJECT_INSTRUCTIONS,
  type Sensitivity,
  SHARED_CHAT,
  UPLOAD,
} from './levels';

/** Names from the policy only, never argument values: a reason is kept after a call's content is erased. */
type Detail = {
  server?: string;
  tool?: string;
  source?: string;
  sources?: string[];
  groups?: string[];
  model?: string;
  effect?: Effect;
  data?: Sensitivity;
  accepts?: Sensitivity;
  rule?: string;
  /** What a detector found. */
  kinds?: string[];
  /** The admin's wording for a rule. */
  text?: string;
  /** The call came from an MCP client, so no sentence speaks of a chat. */
  client?: true;
};

export type ReasonCode = keyof typeof WORDING;
export type Reason = Detail & { code: ReasonCode; outcome: Outcome };

/** `label` names the kind of reason in lists and filters; `says` explains one decision. */
type Wording = { label: string; says: (detail: Detail) => string; remedy?: string };

const NOT_SERVERS = new Map([
  [UPLOAD, 'an attachment'],
  [CLIENT, 'its own session'],
  [PROJECT_INSTRUCTIONS, 'a project’s instructions'],
  [SHARED_CHAT, 'a shared chat'],
]);
const origin = (source = ''): string => NOT_SERVERS.get(source) ?? source;
const holds = ({ client }: Detail): string => (client ? 'This client may hold' : 'This chat holds');
const target = ({ server, tool }: Detail): string => (tool ? `${tool} on ${server}` : `${server}`);
const overCeiling = (d: Detail): string =>
  `${holds(d)} ${d.data} data from ${origin(d.source)}, and ${target(d)} is cleared only for ${d.accepts} data.`;

const ASK_ADMIN = 'Ask an admin if you need it.';
const AFTER_PAUSE = 'Try again once an admin has resumed it.';
const START_CLEAN = 'Retry from before that was read, or start a new chat.';

const WHY_APPROVAL: Record<Effect, string> = {
  read: 'The policy wants your approval before this is read.',
  fetch: 'This call reaches the open web, so it needs your approval.',
  write: 'This call changes or sends something, so it needs your approval.',
  destructive: 'This call may not be reversible, so it needs your approval.',
};

const WORDING = {
  evaluation_error: {
    label: 'Could not be decided',
    says: () => 'The policy could not be checked for this call, so it was not made.',
    remedy: 'Try again, and tell an admin if it keeps happening.',
  },
  invalid_arguments: {
    label: 'Invalid arguments',
    says: () => 'The arguments do not fit the tool’s reviewed definition.',
  },
  repeated: {
    label: 'The model was repeating itself',
    says: () => 'The model kept making this call, and it kept giving the same result.',
    remedy: 'Ask again in other words, or pick another model.',
  },
  too_many_calls: {
    label: 'Too many calls in one turn',
    says: () => 'The model asked for more calls than one turn may make.',
    remedy: 'Ask for less at a time.',
  },
  not_scanned: {
    label: 'Could not be scanned',
    says: () => 'The arguments could not be checked for secrets and the like, so the call was not made.',
    remedy: 'Try again, and tell an admin if it keeps happening.',
  },
  detected_block: {
    label: 'Blocked by a detector',
    says: (d) => `The arguments hold ${kindsInWords(d.kinds ?? [])}, which the policy does not let leave.`,
    remedy: 'Ask again without it.',
  },
  detected_warn: { label: 'A detector warns', says: (d) => `The arguments hold ${kindsInWords(d.kinds ?? [])}.` },
  detected_redact: {
    label: 'Redacted',
    says: (d) => `Gatehouse took ${kindsInWords(d.kinds ?? [])} out of the arguments.`,
  },
  organisation_paused: {
    label: 'Organisation paused',
    says: () => 'An admin has paused all calls in this organisation.',
    remedy: AFTER_PAUSE,
  },
  member_paused: {
    label: 'Member paused',
    says: () => 'An admin has paused calls from this account.',
    remedy: AFTER_PAUSE,
  },
  quarantined: {
    label: 'Read a quarantined server',
    says: (d) => `${holds(d)} text from ${d.source}, which an admin has quarantined because it may be unsafe.`,
    remedy: START_CLEAN,
  },
  server_paused: { label: 'Server paused', says: (d) => `An admin has paused ${d.server}.`, remedy: AFTER_PAUSE },
  tool_paused: { label: 'Tool paused', says: (d) => `An admin has paused ${target(d)}.`, remedy: AFTER_PAUSE },
  server_unlisted: {
    label: 'Server not in the policy',
    says: (d) => (d.server ? `The policy does not list ${d.server}.` : 'No server in the policy has this tool.'),
    remedy: ASK_ADMIN,
  },
  server_blocked: { label: 'Server blocked', says: (d) => `The policy blocks ${d.server}.`, remedy: ASK_ADMIN },
  server_groups: {
    label: 'Server is for other groups',
    says: (d) => `Only members of ${anyOf(d.groups)} may use ${d.server}.`,
    remedy: ASK_ADMIN,
  },
  server_switched_off: {
    label: 'Server switched off in the chat',
    says: (d) => `This ${d.client ? 'client’s connection' : 'chat'} has ${d.server} switched off.`,
    remedy: 'Switch it on for this chat, then ask again.',
  },
  tool_unlisted: {
    label: 'Tool not allowed',
    says: (d) => `This tool is not among those allowed on ${d.server}.`,
    remedy: ASK_ADMIN,
  },
  tool_groups: {
    label: 'Tool is for other groups',
    says: (d) => `Only members of ${anyOf(d.groups)} may use ${target(d)}.`,
    remedy: ASK_ADMIN,
  },
  tool_suspended: {
    label: 'Tool changed since review',
    says: (d) => `The definition of ${target(d)} has changed since it was reviewed.`,
    remedy: 'Ask an admin to review the change.',
  },
  tool_missing: { label: 'Tool is gone', says: (d) => `This is no longer offered by ${d.server}.`, remedy: ASK_ADMIN },
  resource_unlisted: {
    label: 'Resource not allowed',
    says: (d) => `This resource is not among those allowed on ${d.server}.`,
    remedy: ASK_ADMIN,
  },
  prompt_unlisted: {
    label: 'Prompt not allowed',
    says: (d) => `This prompt is not among those allowed on ${d.server}.`,
    remedy: ASK_ADMIN,
  },
  sampling_off: {
    label: 'Sampling is off',
    says: (d) =>
      d.client
        ? `Gatehouse lends ${d.server} no model during a client’s call.`
        : `The policy does not let ${d.server} use the model.`,
  },
  sampling: { label: 'Server wants the model', says: (d) => `The server ${d.server} wants to use the model.` },
  model_groups: {
    label: 'Model is for other groups',
    says: (d) => `Only members of ${anyOf(d.groups)} may use the model ${d.model}.`,
    remedy: 'Choose another model.',
  },
  model_not_cleared: {
    label: 'Model not cleared for the data',
    says: (d) =>
      `Data from ${origin(d.source)} is ${d.data}, and the model ${d.model} is cleared only for ${d.accepts} data.`,
    remedy: 'Choose a model that is cleared for it.',
  },
  clients_off: {
    label: 'Clients are not allowed',
    says: () => 'The policy does not let editors and agents connect. An admin can allow that under Policy.',
  },
  client_groups: {
    label: 'Clients are for other groups',
    says: (d) => `Only members of ${anyOf(d.groups)} may connect an editor or agent.`,
    remedy: ASK_ADMIN,
  },
  client_not_cleared: {
    label: 'Client not cleared for the data',
    says: (d) => `Data from ${d.server} is ${d.data}, and clients are cleared only for ${d.accepts} data.`,
    remedy: 'Use Gatehouse’s own chat for it.',
  },
  approval_none: { label: 'No approval needed', says: () => 'This needs no approval of its own.' },
  not_exposed: { label: 'Not exposed', says: () => 'This chat holds nothing that an outsider could have written.' },
  approval_exposed: {
    label: 'Chat is exposed',
    says: (d) =>
      `${holds(d)} text from ${allOf(d.sources?.map(origin))} that an outsider could have written, and it may be steering this call.`,
  },
  approval_required: { label: 'Approval required', says: (d) => WHY_APPROVAL[d.effect ?? 'write'] },
  approval_every_time: {
    label: 'Approval every time',
    says: (d) =>
      d.effect === 'destructive'
        ? 'This call may not be reversible, so it needs your approval every time.'
        : 'The policy wants your approval every time this tool is used.',
  },
  already_sent: {
    label: 'Already sent',
    says: (d) =>
      d.client
        ? 'The same call has already been sent.'
        : 'Another branch of this chat has already sent this, or something like it.',
  },
  approvers: { label: 'Second person', says: (d) => `Someone else in ${allOf(d.groups)} must also approve.` },
  flow_cleared: {
    label: 'Data within clearance',
    says: (d) => `Data from ${origin(d.source)} is ${d.data}, which ${target(d)} is cleared for.`,
  },
  flow_not_cleared: { label: 'Data above clearance', says: overCeiling },
  flow_restricted: { label: 'Restricted data', says: overCeiling, remedy: START_CLEAN },
  flow_entry_allow: {
    label: 'Flow allowed',
    says: (d) => `The policy lets data from ${origin(d.source)} go to ${d.server}.`,
  },
  flow_entry_ask: {
    label: 'Flow needs approval',
    says: (d) => `${holds(d)} data from ${origin(d.source)}, which needs approval to go to ${d.server}.`,
  },
  flow_entry_deny: {
    label: 'Flow denied',
    says: (d) => `${holds(d)} data from ${origin(d.source)}, which the policy never lets go to ${d.server}.`,
    remedy: START_CLEAN,
  },
  rule_allow: { label: 'Allowed by a rule', says: (d) => d.text ?? `The rule “${d.rule}” allows this call.` },
  rule_ask: {
    label: 'A rule asks',
    says: (d) => d.text ?? `The rule “${d.rule}” wants approval${d.groups ? ` from you and ${allOf(d.groups)}` : ''}.`,
  },
  rule_deny: {
    label: 'Denied by a rule',
    says: (d) => d.text ?? `The rule “${d.rule}” forbids this call.`,
    remedy: 'Change the request, or ask an admin about this rule.',
  },
  typed_url: { label: 'Typed address', says: () => 'You typed this exact address yourself.' },
  link: {
    label: 'Link from a result',
    says: (d) => `This is a link from a result of ${target({ ...d, server: d.source })}.`,
  },
  requested: { label: 'Asked for by the member', says: () => 'You asked for this, and chose where it goes.' },
  grant: { label: 'Allowed for the chat', says: () => 'You allowed this for the rest of this chat.' },
} satisfies Record<string, Wording>;

const wordingOf = (code: string): Wording | undefined => (WORDING as Record<string, Wording>)[code];

export function sentence(reason: Reason): string {
  return WORDING[reason.code].says(reason);
}

/** The same for a member, who knows a server by its name and not by its slug. */
export function namedSentence(
  { server, source, sources, ...reason }: Reason,
  nameOf: (slug: string) => string,
): string {
  const named = (slug: string): string => (NOT_SERVERS.has(slug) ? slug : nameOf(slug));
  return sentence({
    ...reason,
    server: server && named(server),
    source: source && named(source),
    sources: sources?.map(named),
  });
}

/** The reasons to ask that "Allow for this chat" settles. */
export const WAIVED_BY_GRANT: ReasonCode[] = ['approval_exposed', 'approval_required', 'flow_not_cleared'];

/** What the person can do about a refusal. */
export function remedy(reason: Reason): string | null {
  return wordingOf(reason.code)?.remedy ?? null;
}

/** A few words for a bare code, as the audit's envelope keeps them. */
export function reasonLabel(code: string): string {
  return wordingOf(code)?.label ?? code;
}

/** The source that stands in the way, if retrying from before it was read would lift this refusal. */
export function blockingSource(reason: Reason): string | null {
  return remedy(reason) === START_CLEAN ? (reason.source ?? null) : null;
}
