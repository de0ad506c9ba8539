import { Ban, Check, Hand, Lock, type LucideIcon, Shield, ShieldAlert, ShieldCheck, ShieldX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from './badge';

type Look = [label: string, tone: Tone, icon?: LucideIcon];

const trusts = {
  trusted: ['Trusted', 'ok', ShieldCheck],
  standard: ['Standard', 'neutral', Shield],
  untrusted: ['Untrusted', 'warn', ShieldAlert],
  blocked: ['Blocked', 'danger', ShieldX],
} satisfies Record<string, Look>;

const sensitivities = {
  public: ['Public', 'neutral'],
  internal: ['Internal', 'neutral'],
  confidential: ['Confidential', 'warn'],
  restricted: ['Restricted', 'danger', Lock],
} satisfies Record<string, Look>;

const decisions = {
  allow: ['Allow', 'ok', Check],
  ask: ['Ask', 'warn', Hand],
  deny: ['Deny', 'danger', Ban],
} satisfies Record<string, Look>;

const badge = ([label, tone, icon]: Look): ReactNode => (
  <Badge tone={tone} icon={icon}>
    {label}
  </Badge>
);

export const TrustBadge = ({ trust }: { trust: keyof typeof trusts }): ReactNode => badge(trusts[trust]);
export const DataBadge = ({ data }: { data: keyof typeof sensitivities }): ReactNode => badge(sensitivities[data]);
export const DecisionBadge = ({ decision }: { decision: keyof typeof decisions }): ReactNode =>
  badge(decisions[decision]);

export const ScriptedBadge = (): ReactNode => (
  <Badge tone="warn" title="Follows a fixed script. It is not a language model.">
    Scripted
  </Badge>
);
