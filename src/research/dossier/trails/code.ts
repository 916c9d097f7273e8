import { posix } from 'node:path';
import { lineAt, literally } from '../../../goal/text.ts';
import { isDecision } from '../../reading/project-files.ts';
import type { DossierNode } from '../dossier.ts';
import { fileEntity, patternOf } from '../entities.ts';
import { type Ground, inTurn, type Lead, type Trail } from '../lead.ts';

const MOST_FOR_A_NODE = 50;
/** A relative path in quotes, as in JavaScript and C, or a Python module. */
const IMPORT = /(?:\bfrom|\bimport|\brequire|#include)[ (]*["']([^"'\n]{1,300})["']|^(?:from|import) ([\w.]{1,200})/gm;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.py', '/index.ts', '/index.js', '/__init__.py'];

type Imports = (importer: string) => { path: string; offset: number }[];

/** The index, and the text of the files in it: what defines, imports and mentions what. */
export function codeTrail(ground: Ground): Trail {
  const known = new Map<string, ReturnType<Imports>>();
  const importsOf: Imports = (path) => known.get(path) ?? known.set(path, importsIn(ground, path)).get(path) ?? [];
  return async (nodes) => {
    const named = nodes.filter(({ type }) => type !== 'commit' && type !== 'note');
    // One pass over the project finds the few files that any node of the round could be in.
    const anyOf = new RegExp(named.map(hintOf).join('|') || '(?!)', 'i');
    const candidates = [...ground.files].filter(([path, text]) => !isDecision(path) && anyOf.test(text));
    return inTurn(ground, nodes, (node) => [
      ...outward(ground, node, importsOf),
      ...(named.includes(node) ? inward(ground, node, candidates, importsOf) : []),
    ]);
  };
}

function hintOf({ type, name }: DossierNode): string {
  if (type === 'decision') return `\\badr|${literally(name)}`;
  const module = name.replace(/(?:\/index|\/__init__)?\.\w+$/, '');
  return literally(type === 'file' ? posix.basename(module) : name).replaceAll(' ', '\\s+');
}

function outward(ground: Ground, { type, name }: DossierNode, importsOf: Imports): Lead[] {
  const { index, files } = ground;
  if (type === 'symbol') {
    return index.definitionsOf(name, MOST_FOR_A_NODE).map(({ entry: { path }, symbol }) => ({
      entity: fileEntity(ground, path),
      relation: 'defines',
      isInward: true,
      at: `${path}:${symbol?.line}`,
    }));
  }
  if (type === 'concept') {
    return index
      .search(name)
      .slice(0, MOST_FOR_A_NODE)
      .map(({ entry: { path }, symbol }) => ({
        entity: symbol ? { type: 'symbol', name: symbol.name } : fileEntity(ground, path),
        relation: 'matches',
        at: symbol ? `${path}:${symbol.line}` : path,
      }));
  }
  if (type !== 'file') return [];
  const symbols = (index.get(name)?.symbols ?? []).slice(0, MOST_FOR_A_NODE);
  const text = files.get(name) ?? '';
  const imports = importsOf(name).map(
    ({ path, offset }): Lead => ({
      entity: fileEntity(ground, path),
      relation: 'imports',
      at: `${name}:${lineAt(text, offset)}`,
    }),
  );
  const defined = symbols.map(
    ({ name: symbol, line }): Lead => ({
      entity: { type: 'symbol', name: symbol },
      relation: 'defines',
      at: `${name}:${line}`,
    }),
  );
  return [...defined, ...imports];
}

function inward(
  ground: Ground,
  node: DossierNode,
  candidates: readonly [string, string][],
  importsOf: Imports,
): Lead[] {
  const [hint, pattern] = [new RegExp(hintOf(node), 'i'), patternOf(node)];
  const leads: Lead[] = [];
  for (const [path, text] of candidates) {
    if (leads.length === MOST_FOR_A_NODE) break;
    if (path === node.name || !hint.test(text)) continue;
    const imported = node.type === 'file' ? importsOf(path).find((one) => one.path === node.name) : undefined;
    const offset = imported?.offset ?? pattern?.exec(text)?.index;
    if (offset === undefined || ground.index.get(path)?.symbols.some(({ name }) => name === node.name)) continue;
    const relation = imported ? 'imports' : 'mentions';
    leads.push({ entity: fileEntity(ground, path), relation, isInward: true, at: `${path}:${lineAt(text, offset)}` });
  }
  return leads;
}

function importsIn({ files }: Ground, importer: string): ReturnType<Imports> {
  const text = files.get(importer) ?? '';
  const folder = posix.dirname(importer);
  return [...text.matchAll(IMPORT)].flatMap(({ 1: quoted, 2: module = '', index: offset }) => {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const steps = '../'.repeat(Math.max(0, dots - 1)) + module.slice(dots).replaceAll('.', '/');
    const bases = quoted
      ? [posix.join(folder, quoted), posix.join(folder, quoted.replace(/\.js$/, ''))]
      : [posix.join(folder, steps), steps];
    const isProjects = quoted ? quoted.includes('.') : importer.endsWith('.py');
    const path =
      isProjects && bases.flatMap((base) => ENDINGS.map((ending) => base + ending)).find((one) => files.has(one));
    return path ? { path, offset } : [];
  });
}
