import { type Document, isCollection, isMap, isNode, isPair, isSeq } from 'yaml';
import { nameOfEntry } from './merge';
import { LAYOUT, parseYaml } from './print';

type Commented = { comment?: string | null; commentBefore?: string | null };

/** Everything in a document that can hold a comment, by a place that stays the same when entries move. */
function placesIn(yaml: Document): Map<string, Commented> {
  const places = new Map<string, Commented>([['', yaml]]);
  function walk(node: unknown, place: string): void {
    if (!isNode(node)) return;
    places.set(place, node);
    if (isSeq(node)) {
      for (const item of node.items)
        walk(item, `${place}\n${isMap(item) ? nameOfEntry(item.toJS(yaml, { maxAliasCount: -1 })) : item}`);
    } else if (isMap(node)) {
      for (const { key, value } of node.items) {
        giveCommentToFirstEntry(value);
        walk(key, `${place}\n${key}`);
        walk(value, `${place}\n${key}:`);
      }
    }
  }
  walk(yaml.contents, ':');
  return places;
}

/** The parser gives the comment above a first entry to the whole block, where another entry may come first. */
function giveCommentToFirstEntry(block: unknown): void {
  if (!isCollection(block) || block.flow || !block.commentBefore) return;
  const [entry] = block.items;
  const first = isPair(entry) ? entry.key : entry;
  if (!isNode(first)) return;
  first.commentBefore = [block.commentBefore, first.commentBefore].filter(Boolean).join('\n');
  block.commentBefore = null;
}

/** Repeats in `merged` what a draft did to the comments of `base`. Where both wrote one, both are kept. */
export function mergeComments(base: string, draft: string, merged: string): string {
  const yaml = parseYaml(merged);
  const [was, mine] = [placesIn(parseYaml(base)), placesIn(parseYaml(draft))];
  let changed = false;
  for (const [place, node] of placesIn(yaml)) {
    for (const kind of mine.has(place) ? (['commentBefore', 'comment'] as const) : []) {
      const [earlier, own, other] = [was.get(place), mine.get(place), node].map((one) => one?.[kind] || null);
      if (own === earlier || own === other) continue;
      node[kind] = [other !== earlier && other, own].filter(Boolean).join('\n');
      changed = true;
    }
  }
  return changed ? yaml.toString(LAYOUT) : merged;
}
