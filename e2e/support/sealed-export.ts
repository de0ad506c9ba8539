import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from './eventually';

/** Exports a running app's audit once its newest event is sealed. If that takes too long, `sealed` is false. */
export async function exportWhenSealed(api, patienceMs) {
  const [newest] = (await api.get('audit?limit=1')).items;
  let text = '';
  const sealed = await eventually(Date.now() + patienceMs, async () => {
    await sleep(1000);
    text = await api.get('audit/export');
    return text.includes(newest.id);
  });
  return { text, sealed };
}
