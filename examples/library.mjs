// Runs a goal on a scratch folder, with a function as the agent: node examples/library.mjs
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openProject } from 'goalseal';

const project = openProject(mkdtempSync(join(tmpdir(), 'greeting-')));
const slug = await project.draft({ objective: 'Greet the world', checks: ['grep -q world greeting.txt'] });
await project.sign(slug);

const guesses = ['Hello, moon', 'Hello, world'];
const { status, iteration } = await project.run(slug, {
  // A real agent would give turn.briefing to a model.
  agent(turn) {
    writeFileSync(join(turn.root, 'greeting.txt'), `${guesses.shift()}\n`);
    return { said: 'That should do it.' };
  },
});

console.log(`${status} after ${iteration} turns`);
for (const { seq, type } of await project.events(slug)) console.log(seq, type);
rmSync(project.root, { recursive: true });
