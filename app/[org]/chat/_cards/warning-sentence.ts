import type { ApprovalCard, CardWarning } from '@/lib/host/gate/card';
import { kindsInWords } from '@/lib/host/policy/detectors';
import { allOf } from '@/lib/platform/words';

type Warned = Pick<ApprovalCard, 'sources' | 'effect'> & { warnings: CardWarning[]; client?: string };

const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' ');

/** A card's warnings about where it goes, what it holds and who wanted it. `you` is whoever made the request. */
export function warningSentence(
  { warnings, sources, effect, client }: Warned,
  nameOf: (slug: string) => string,
  you: string,
): string | null {
  const find = (code: CardWarning['code']): CardWarning | undefined =>
    warnings.find((warning) => warning.code === code);
  const [planted, outside] = [find('destination_from_content'), find('destination_outside')];
  const unasked =
    find('not_requested') && `${you === 'you' ? 'Your' : 'The requester’s'} message does not seem to ask for`;
  const kinds = find('detected')?.kinds;
  const holds = kinds && `This seems to hold ${kindsInWords(kinds)}.`;
  if (!planted && !outside) return joined(holds, unasked && `${unasked} this.`) || null;

  const origins = [...new Set(planted?.destinations?.flatMap(({ source }) => source ?? []))];
  const others = sources.filter((source) => !origins.includes(source));
  const read = (others.length > 0 ? others : sources).map(nameOf);
  const data = read.length > 0 ? `data from ${allOf(read)}` : `text from ${client ? 'the client' : 'this chat'}`;
  const address = `${outside ? 'an outside' : 'an'} ${effect === 'fetch' ? 'web ' : ''}address`;
  const from = planted && `that came from text in ${allOf(origins.map(nameOf))}`;
  // What the person typed into a client is not known.
  const whose = client ? from : from ? `${from}, and not from ${you}` : `that ${you} did not type`;
  return joined(`This can send ${data} to ${joined(address, whose)}.`, holds, unasked && `${unasked} it.`);
}
