import { Command, InvalidArgumentError, Option } from 'commander';
import { startCluster, startEmbedded } from './deployment';
import { trial } from './trial';

const DEPLOYMENTS = {
  cluster: { start: startCluster, full: { turns: 1000, faults: 50 }, short: { turns: 100, faults: 14 } },
  embedded: { start: startEmbedded, full: { turns: 200, faults: 12 }, short: { turns: 20, faults: 4 } },
};

function wholeNumber(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const options = new Command('npm run faults --')
  .description('Runs turns with approvals while things break, then checks that nothing was lost or done twice.')
  .option('--short', 'each kind of fault once')
  .addOption(new Option('--only <deployment>', 'one deployment').choices(Object.keys(DEPLOYMENTS)))
  .option('--seed <number>', 'decides the workload and the faults', wholeNumber, 1)
  .option('--times <number>', 'multiplies the turns and the faults', wholeNumber, 1)
  .option('--minutes <number>', 'the most time for each deployment (default: 15, multiplied likewise)', wholeNumber)
  .parse()
  .opts();
const { short, only, seed, times, minutes = 15 * times } = options;

// Exiting ends the replicas and servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const outcomes = [];
for (const [name, { start, ...sizes }] of Object.entries(DEPLOYMENTS)) {
  if (only && only !== name) continue;
  console.log(`\n== ${name}, seed ${seed}`);
  const { turns, faults } = short ? sizes.short : sizes.full;
  const found = await trial(name, await start(), { seed, minutes, turns: turns * times, faults: faults * times });
  for (const [promise, breaches] of Object.entries(found)) {
    outcomes.push(breaches.length === 0);
    console.log(breaches.length === 0 ? `ok    ${promise}` : `FAIL  ${promise} (${breaches.length})`);
    for (const breach of breaches.slice(0, 5)) console.log(`        ${breach.slice(0, 300)}`);
  }
}

const failed = outcomes.filter((passed) => !passed).length;
console.log(
  `\nThe logs and the evidence are in test-results/faults.\n${outcomes.length - failed} passed, ${failed} failed`,
);
process.exit(failed > 0 ? 1 : 0);
