import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { type Row, tableOf } from './measure.ts';

// Each NAME.bench.ts here has a default export that measures and returns rows. `npm run bench -- NAME` picks some.
const names = readdirSync(import.meta.dirname).flatMap((file) => file.match(/^.*(?=\.bench\.ts$)/) ?? []);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) throw new Error(`No benchmark is named ${unknown}. There are: ${names.join(', ')}.`);

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
console.log(`Node ${process.versions.node} on ${process.platform}, ${machine}, load ${loadavg()[0]?.toFixed(1)}.`);
for (const name of wanted) {
  const { default: measure }: { default: () => Promise<Row[]> } = await import(`./${name}.bench.ts`);
  console.log(`\n${name}\n\n${tableOf(await measure())}`);
}
