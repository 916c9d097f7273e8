import type { Scratch } from '../../test/support/scratch.ts';

export const QUESTION = 'How long does the ferry crossing take?';

/** A research record and a dossier in the scratch's own project, made by the built command with no model. */
export async function gatherKnowledge(scratch: Scratch, extra = '') {
  scratch.write({
    'docs/timetable.md': `# Timetable\n\nThe ferry crossing takes 45 minutes in calm weather${extra}.\n`,
    'docs/guide.md': '# Island guide\n\nAllow an hour for the ferry crossing if the wind is from the north.\n',
    'src/fare.js': 'export function fare(km) {\n  return km * 3;\n}\n',
    'src/quote.js': "import { fare } from './fare.js';\n\nexport function quote(trip) {\n  return fare(trip.km);\n}\n",
    'src/receipt.js':
      "import { fare } from './fare.js';\n\nexport function receipt(km) {\n  return String(fare(km));\n}\n",
  });
  const documents = ['--doc', 'docs/timetable.md', '--doc', 'docs/guide.md'];
  for (const args of [
    ['research', QUESTION, ...documents, '--no-agent', '--no-web', '--yes'],
    ['dossier', 'fare'],
  ]) {
    const { code, text } = await scratch.cli(...args);
    if (code !== 0) throw new Error(text);
  }
}
