import assert from 'node:assert/strict';
import { searchMemory } from '../src/tools/memory/search.ts';
import { summariseMemory } from '../src/tools/memory/summary.ts';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { execute, formatMs, limitRow, type Row, race } from './measure.ts';

const NOTES = 100_000;
const WORDS_IN_A_NOTE = 60;
const VOCABULARY = 50_000;

/** Words as frequent as in real text, by Zipf's law: w1 is in nearly every note, and w40000 in a dozen. */
function writeNotes(scratch: Scratch): void {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return `w${Math.floor(VOCABULARY ** (seed / 2_147_483_647))}`;
  };
  for (let at = 0; at < NOTES; at++) {
    const text = Array.from({ length: WORDS_IN_A_NOTE }, word).join(' ');
    scratch.write({ [`.agent/memory/topic${at % 100}/${at}.md`]: text });
  }
}

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch();
  try {
    writeNotes(scratch);
    const context = { root: scratch.root, home: scratch.env.GOALSEAL_HOME ?? '', env: scratch.env };
    const command = () =>
      execute([process.execPath, CLI, 'memory', 'search', 'w9000'], { cwd: scratch.root, env: scratch.env });
    const began = performance.now();
    command();
    const building = performance.now() - began;
    const whole = await race(3, { command });

    const search = (query: string, path?: string) => async () =>
      assert.ok((await searchMemory(context, { query, path })).length > 0);
    let edits = 0;
    const times = await race(15, {
      'Search of 100,000 notes, in process: one rare word': search('w9000'),
      'Three words, from common to rare': search('w3 w200 w9000'),
      'The five commonest words': search('w1 w2 w3 w4 w5'),
      'Twelve words, from common to rare': search('w1 w2 w5 w10 w20 w50 w100 w300 w900 w2000 w9000 w20000'),
      'The commonest word, in one folder': search('w1', 'topic7'),
      'A word that was just written into a note by hand': () => {
        scratch.write({ '.agent/memory/topic0/0.md': `edit${++edits}` });
        return search(`edit${edits}`)();
      },
      'The summary for a briefing': () => assert.notEqual(summariseMemory(context, 2000), ''),
    });
    const plain = (work: string, ms: number): Row => ({
      work,
      measured: formatMs(ms),
      against: '',
      ratio: '',
      target: '',
      met: null,
    });
    return [
      ...Object.entries(times).map(([work, ms]) => limitRow(work, ms, 50, 'ms')),
      plain('`memory search` as a new process, which looks at every file', whole.command),
      plain('The same with no cache yet', building),
    ];
  } finally {
    scratch.remove();
  }
}
