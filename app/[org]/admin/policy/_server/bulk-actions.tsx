'use client';

import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import type { ToolEntry } from '@/lib/host/policy/document';
import { APPROVALS, type Effect } from '@/lib/host/policy/levels';
import { claimedEffect, suggestedDestinations } from '@/lib/host/policy/suggestions';
import type { ToolView } from '@/lib/host/servers/views';
import { plural } from '@/lib/platform/words';
import { Choice } from '../_parts/choices';
import { approvalWordsFor, EFFECT_WORDS } from '../_parts/wording';
import { canAllow, type ServerEditing } from './use-server-entry';

type Props = { editing: ServerEditing; shown: ToolView[]; selected: ToolView[] };

export function BulkActions({ editing, shown, selected }: Props): ReactNode {
  const { believed, entryOf, setAllowed, changeTools } = editing;
  const scope = selected.length > 0 ? selected : shown;
  const allowed = scope.filter(entryOf);
  const unlisted = scope.filter((tool) => !entryOf(tool) && canAllow(tool));
  // A flagged tool is allowed only by someone who picked it out.
  const allowable = selected.length > 0 ? unlisted : unlisted.filter(({ flags }) => flags.length === 0);

  const claimOf = (tool: ToolView): ToolEntry => ({
    effect: (tool.definition && claimedEffect(tool.definition)) ?? undefined,
  });
  const suggestionOf = (tool: ToolView): ToolEntry => {
    const effect = entryOf(tool)?.effect;
    return { destinations: (effect && tool.definition && suggestedDestinations(tool.definition, effect)) ?? undefined };
  };
  const claimed = allowed.filter((tool) => believed && !entryOf(tool)?.effect && claimOf(tool).effect);
  const suggested = allowed.filter((tool) => !entryOf(tool)?.destinations && suggestionOf(tool).destinations);

  return (
    <div className="ms-auto flex flex-wrap items-center gap-2">
      {selected.length > 0 && <span className="text-sm text-muted">{selected.length} selected</span>}
      {allowable.length > 0 && (
        <Button onClick={() => setAllowed(allowable, true)}>
          Allow {plural(allowable.length, allowable.length < unlisted.length ? 'unflagged tool' : 'tool')}
        </Button>
      )}
      {claimed.length > 0 && (
        <Button onClick={() => changeTools(claimed, claimOf)}>
          Use the server’s {plural(claimed.length, 'claim')}
        </Button>
      )}
      {suggested.length > 0 && (
        <Button onClick={() => changeTools(suggested, suggestionOf)}>
          Use {plural(suggested.length, 'suggested destination')}
        </Button>
      )}
      {selected.length > 0 && allowed.length > 0 && (
        <>
          <Choice<Effect>
            aria-label="Set the effect of the selected tools"
            of={EFFECT_WORDS}
            unset="Set effect…"
            value={undefined}
            onChange={(effect) => changeTools(allowed, () => ({ effect }))}
          />
          <Choice
            aria-label="Set the approval of the selected tools"
            of={{
              default: 'By its effect',
              ...approvalWordsFor(allowed.every((tool) => entryOf(tool)?.effect === 'write') ? 'write' : undefined),
            }}
            unset="Set approval…"
            value={undefined}
            onChange={(approval) =>
              changeTools(allowed, () => ({ approval: APPROVALS.find((each) => each === approval) }))
            }
          />
          <Button onClick={() => setAllowed(allowed, false)}>Stop allowing {allowed.length}</Button>
        </>
      )}
    </div>
  );
}
