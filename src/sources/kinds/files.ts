import { basename } from 'node:path';
import picomatch from 'picomatch';
import { formatCount } from '../../goal/units.ts';
import { Capture } from '../capture.ts';
import type { Visit } from '../observer.ts';
import { Place, type PlacedFile } from '../place.ts';

/** Views of the ledger: reading them would make each observation news for the next. */
const TRAIL = /^goals(?:\/|$)/i;

export async function read(visit: Visit): Promise<void> {
  const { target, findings } = visit;
  // A folder such as app/[id] is a name before it is a pattern.
  const literal = await Place.find(visit, target);
  const { base, glob } = literal ? { base: target, glob: '**' } : picomatch.scan(target);
  const place = literal ?? (await Place.find(visit, base));
  const { files, isWhole } = place ? await filesIn(place, glob || '**') : { files: [], isWhole: true };
  if (!place) findings.gap(`${base} does not exist`);
  else if (TRAIL.test(place.whereIs(place.path))) findings.gap("goals/ holds goalseal's own trail, and is never read");
  else if (files.length === 0 && !literal) findings.gap(`no file matches ${target}`);
  if (isWhole) findings.listing(files.map(keyOf));
  if (!place) return;

  await findings.each(files, visit, async (file) => {
    const content = new Capture();
    for await (const chunk of await place.stream(file)) content.add(chunk);
    const { text, whole } = content.text.includes('\0')
      ? { text: `[not text: ${formatCount(content.bytes)} bytes]`, whole: content.digest }
      : content;
    findings.state({ key: keyOf(file), where: file.where, title: file.where, text, whole, time: file.modified });
  });
}

function keyOf({ where }: PlacedFile): string {
  return `file ${where}`;
}

async function filesIn(place: Place, glob: string): ReturnType<Place['files']> {
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length;
  const isPassedOver = (name: string): boolean => /^\.|^node_modules$/.test(name) && !glob.includes(name);
  const matches = picomatch(glob.normalize('NFC'));
  const isTrail = (path: string): boolean => TRAIL.test(place.whereIs(path));
  const { files, isWhole } = await place.files({
    enters: (folder) =>
      folder.split('/').length < depth && !isPassedOver(basename(folder)) && !isTrail(`${place.path}/${folder}`),
    takes: (file) => matches(file.normalize('NFC')),
  });
  return { files: files.filter(({ path }) => !isTrail(path)), isWhole };
}
