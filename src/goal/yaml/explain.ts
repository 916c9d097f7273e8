import { closest, distance } from 'fastest-levenshtein';
import { type Document, isMap, isNode, isScalar } from 'yaml';
import type * as z from 'zod';
import { dottedPath, oneLine } from '../text.ts';
import type { Problem } from './syntax.ts';

const MOST_UNKNOWN_KEYS = 10;

type Path = readonly PropertyKey[];

/** The part of JSON Schema that error messages need. */
export interface Shape {
  type?: string;
  description?: string;
  properties?: Record<string, Shape>;
  items?: Shape;
}

const EXPECTED: Record<string, string> = {
  string: 'text (put quotes around it if it holds ": " or starts with a bracket)',
  number: 'a number in plain digits',
  boolean: 'true or false',
  array: 'a list: [one, two], or one "- " line for each entry',
  object: 'a set of `key: value` pairs',
};

/** A schema's complaint as a line and a fix. */
export function explain(issue: z.core.$ZodIssue, document: Document, root: Shape): Problem[] {
  const { path } = issue;
  const shape = path.reduce<Shape | undefined>(
    (outer, step) => (typeof step === 'number' ? outer?.items : outer?.properties?.[String(step)]),
    root,
  );
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.slice(0, MOST_UNKNOWN_KEYS).map((key) => ({
      offset: offsetOf(document, [...path, key]),
      message: `unknown key "${oneLine(key, 60)}". ${keyFix(key, shape, document.getIn([...path, key]) == null)}`,
    }));
  }
  const name = dottedPath(path) || 'the file';
  const offset = offsetOf(document, path);
  if (issue.code !== 'invalid_type')
    return [{ offset, message: `${name} ${issue.message.replace(/^Too/, 'is too')}.` }];
  const written = document.getIn(path, true);
  if (isScalar(written) && written.value === null) return [{ offset, message: `${name} has no value. Fill it in.` }];
  if (path.length > 0 && !document.hasIn(path)) {
    return [
      { offset, message: `${name} is missing. Add \`${String(path.at(-1))}:\`. ${shape?.description ?? ''}`.trim() },
    ];
  }
  const fix = issue.message.startsWith('must')
    ? issue.message
    : `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
  const isQuotedNumber = issue.expected === 'number' && isScalar(written) && written.type?.startsWith('QUOTE');
  return [{ offset, message: `${name} ${fix}.${isQuotedNumber ? ' Take the quotes off.' : ''}` }];
}

function keyFix(key: string, shape: Shape | undefined, hasNoValue: boolean): string {
  const known = Object.keys(shape?.properties ?? {}).filter((name) => name !== '$schema');
  const typed = key.slice(0, 60).toLowerCase();
  const nearest = closest(typed, known);
  if (distance(typed, nearest) <= Math.max(1, nearest.length / 2)) return `Did you mean "${nearest}"?`;
  const comma = hasNoValue ? 'Inside { }, a comma ends a value: quote the value, or leave the comma out. ' : '';
  return `${comma}The keys here are ${known.join(', ')}.`;
}

/** Where `path` is written, or else the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const outer = path.slice(0, -1);
  const parent = document.getIn(outer, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => String(key) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, outer);
}
