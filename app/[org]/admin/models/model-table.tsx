'use client';

import { Pencil, Star, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { ScriptedBadge } from '@/app/_components/labels';
import { Menu, MenuItem } from '@/app/_components/menu';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { type Column, Table } from '@/app/_components/table';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useSubmit } from '@/app/_lib/use-submit';
import { heirOf, providerDefaults } from '@/lib/host/models/defaults';
import { formatMoney } from '@/lib/host/models/usage/money';
import type { ModelView } from '@/lib/host/models/view';
import { formatNumber } from '@/lib/platform/words';
import { lossesBy, modelPath, type TestOutcome, testModel } from './model-api';

type Props = { models: ModelView[]; currency: string; onEdit?: (name: string) => void };

const testedSettings = ({ isDefault: _default, demands: _demands, ...settings }: ModelView): string =>
  JSON.stringify(settings);

export function ModelTable({ models, currency, onEdit }: Props): ReactNode {
  const [removing, setRemoving] = useState<ModelView>();
  const [lastTest, setTested] = useState<{ name: string; settings: string; outcome?: TestOutcome }>();
  const test = useSubmit(async (model: ModelView) => {
    const subject = { name: model.name, settings: testedSettings(model) };
    setTested(subject);
    const outcome = await testModel({ name: model.name });
    setTested((current) => (current === subject ? { ...subject, outcome } : current));
    await refresh('models');
  });
  // A result speaks only for the settings that were tested. A new key does not show in them, so editing ends it too.
  const testedModel = models.find((model) => testedSettings(model) === lastTest?.settings);
  const tested = testedModel && lastTest;
  const edit = (name: string): void => {
    if (name === lastTest?.name) setTested(undefined);
    onEdit?.(name);
  };

  const columns: Column<ModelView>[] = [
    { header: 'Model', cell: (model) => <ModelName model={model} /> },
    { header: 'Provider', secondary: true, cell: (model) => <ProviderOf model={model} /> },
    { header: 'Context window', secondary: true, align: 'end', cell: (model) => formatNumber(model.contextTokens) },
    {
      header: 'Price in / out',
      secondary: true,
      align: 'end',
      cell: ({ prices }) =>
        prices ? (
          `${formatMoney(prices.input, currency)} / ${formatMoney(prices.output, currency)}`
        ) : (
          <span className="text-muted">Not set</span>
        ),
    },
  ];
  if (onEdit) {
    columns.push({
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (model) => {
        const { name, isDefault, scripted } = model;
        return (
          <div className="flex items-center justify-end gap-1">
            {!scripted && (
              <Button
                size="sm"
                aria-label={`Test ${name}`}
                busy={test.busy && tested?.name === name}
                onClick={() => void test.run(model)}
              >
                Test
              </Button>
            )}
            <Menu label={`Actions for ${name}`}>
              <MenuItem icon={Pencil} disabled={scripted} onSelect={() => edit(name)}>
                Edit
              </MenuItem>
              <MenuItem
                icon={Star}
                disabled={isDefault}
                onSelect={() => api.patch(modelPath(name), { isDefault: true }).then(() => refresh('models'))}
              >
                Make default
              </MenuItem>
              <MenuItem icon={Trash2} danger onSelect={() => setRemoving(model)}>
                Remove
              </MenuItem>
            </Menu>
          </div>
        );
      },
    });
  }

  return (
    <div className="flex flex-col gap-3">
      <Table
        label="Models"
        rows={models}
        rowKey={({ name }) => name}
        columns={columns}
        onRowClick={onEdit && (({ name, scripted }) => scripted || edit(name))}
      />
      <div role="status" className="empty:sr-only">
        {tested?.outcome && (
          <Notice tone={tested.outcome.passed ? 'ok' : 'warn'} title={`${tested.name} is connected`}>
            {tested.outcome.text}
          </Notice>
        )}
      </div>
      {testedModel && <ProblemNotice problem={test.problem} onRetry={() => test.run(testedModel)} />}
      {removing && (
        <Confirm
          danger
          title={`Remove ${removing.name}?`}
          description={consequences(removing, models)}
          confirmLabel="Remove model"
          onConfirm={() => api.delete(modelPath(removing.name)).then(() => refresh('models'))}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </div>
  );
}

function consequences(removed: ModelView, models: ModelView[]): string {
  const heir = heirOf(removed, models);
  return [
    removed.key && 'Its key is deleted.',
    'Chats that use it are kept. Their authors are told, and each goes on once they pick another model.',
    heir
      ? removed.isDefault && `${heir.name} becomes the default for new chats.`
      : 'Nobody can chat until you add one.',
  ]
    .filter(Boolean)
    .join(' ');
}

function ModelName({ model }: { model: ModelView }): ReactNode {
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="font-medium wrap-anywhere">{model.name}</span>
        {model.isDefault && <Badge tone="accent">Default</Badge>}
        {model.scripted && <ScriptedBadge />}
        {!model.key && model.provider !== 'openai-compatible' && <Badge tone="warn">Needs a key</Badge>}
      </div>
      <div className="text-xs text-muted wrap-anywhere">
        {model.scripted ? 'Follows a script. It is not a language model.' : model.model !== model.name && model.model}
      </div>
      {lossesBy(model.demands).map((loss) => (
        <div key={loss} className="text-xs text-warn">
          {loss}
        </div>
      ))}
    </>
  );
}

function ProviderOf({ model }: { model: ModelView }): ReactNode {
  if (model.scripted) return 'The sample';
  return (
    <>
      {providerDefaults[model.provider].label}
      <div className="text-xs text-muted wrap-anywhere">{new URL(model.baseUrl).host}</div>
    </>
  );
}
