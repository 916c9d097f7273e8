import { join, relative, sep } from 'node:path';
import { count } from '../../goal/text.ts';
import { type HostChanges, hasWork } from '../../operations/upkeep/setup.ts';
import type { Change } from '../../settings/merge.ts';
import type { Piece } from '../../settings/piece.ts';
import { indent, lines, paint } from '../terminal/output.ts';

const SIGNS = { add: '+', remove: '-', keep: '=' };

/** Only goalseal's own pieces are shown, since the rest of a settings file may hold keys. */
export function previewView(hosts: HostChanges[]): string {
  return hosts
    .filter(hasWork)
    .map(({ title, gives, folder, changes }) => {
      const heading = changes.some(({ does }) => does === 'add') ? `${title} gets ${gives}` : `${title} loses ${gives}`;
      const rows = (['remove', 'add'] as const).flatMap((does) => rowsOf(folder, changes, does));
      return `${paint('bold', `${heading}, in ${folder}`)}\n${indent(rows.join('\n'))}`;
    })
    .join('\n\n');
}

function rowsOf(folder: string, changes: Change[], does: Change['does']): string[] {
  const pieces = changes.filter((change) => change.does === does).map(({ piece }) => piece);
  const files = pieces.filter(({ kind }) => kind === 'file').map(({ path }) => relative(folder, path));
  const topOf = (name: string): string => name.split(sep)[0] ?? name;
  const groups = [...new Set(files.map(topOf))].map((top) => {
    const names = files.filter((name) => topOf(name) === top);
    return names.length === 1 ? names.join() : `${join(top, sep)} (${count(names.length, 'file')})`;
  });
  const entries = pieces.flatMap((piece) =>
    piece.kind === 'file' ? [] : `${nameOf(folder, piece)}${contentOf(piece)}`,
  );
  return [...groups, ...entries].map((row) => `${SIGNS[does]} ${row}`);
}

function nameOf(folder: string, piece: Piece): string {
  return `${relative(folder, piece.path)}${'at' in piece ? `: ${piece.at.join('.')}` : ''}`;
}

function contentOf(piece: Piece): string {
  return 'value' in piece ? ` ${JSON.stringify(piece.value)}` : `\n${indent(piece.text.trim(), 4)}`;
}

export function setupView(hosts: HostChanges[], remove: boolean): string {
  const reports = hosts.map((host) => {
    const [changed, unchanged] = remove
      ? ['removed.', 'nothing to remove.']
      : [`set up. ${host.next}`, 'already set up.'];
    const kept = host.changes.filter(({ does }) => does === 'keep').map(({ piece }) => nameOf(host.folder, piece));
    return lines(
      `${host.title}: ${hasWork(host) ? changed : unchanged}`,
      ...[...new Set(kept)].map((name) => `  Left as you have it: ${name}`),
    );
  });
  return lines(
    ...reports,
    hosts.length === 0 && 'No host is set up.',
    !remove && '`goalseal doctor` shows whether the hooks fire.',
  );
}
