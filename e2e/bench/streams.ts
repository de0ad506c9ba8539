import { againstFloor, atMost, repeat } from './figures';
import { conversation, floorTurn } from './turn';
import { usageOf } from './usage';
import { CHUNKS, STREAMS, USERS } from './workload';

const ROUNDS = 3;

async function together(turns) {
  const streams = await Promise.all(turns.map((turn) => turn('stream')));
  if (streams.some(({ text }) => text !== 'word '.repeat(CHUNKS))) throw new Error('A stream did not arrive whole.');
  return streams.map(({ whole }) => whole);
}

async function streamThrough(bench, model) {
  const [through, direct] = [[], []];
  let cpuMs = 0;
  const newChats = () => repeat(STREAMS, (n) => conversation(bench, bench.org, bench.people[n % USERS], { model }));
  const floorTurns = Array(STREAMS).fill((wish) => floorTurn(bench, wish));
  // The first round warms up the compiler and the connections.
  await together(floorTurns);
  await together(await newChats());
  for (let round = 0; round < ROUNDS; round++) {
    direct.push(...(await together(floorTurns)));
    const chats = await newChats();
    const before = usageOf(bench.app.pid());
    through.push(...(await together(chats)));
    cpuMs += usageOf(bench.app.pid()).cpuMs - before.cpuMs;
  }
  return [
    againstFloor(`${STREAMS} streams of ${CHUNKS} chunks from the ${model} model: whole stream`, through, direct, 1.25),
    atMost('The same: server CPU for each chunk', (cpuMs * 1000) / (ROUNDS * STREAMS * CHUNKS), 'µs', 120),
    atMost('Memory after that load', usageOf(bench.app.pid()).mib, 'MiB', 350),
  ];
}

/** Chat Completions is read directly. Anthropic stands for the providers that are read through the AI SDK. */
export async function measureStreams(bench) {
  const model = {
    name: 'anthropic',
    provider: 'anthropic',
    baseUrl: bench.urls.model,
    model: 'claude-bench',
    apiKey: 'none',
  };
  await bench.org.owner.api.post('models', model);
  return [...(await streamThrough(bench, 'compatible')), ...(await streamThrough(bench, 'anthropic'))];
}
