import { isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { messageOf, Refusal } from '../refusal.ts';
import { MAX_FILE_BYTES } from '../text.ts';
import { explain, type Shape } from './explain.ts';
import { type Problem, syntaxProblems } from './syntax.ts';

const MAX_PROBLEMS_SHOWN = 10;
const MAX_ISSUES_EXPLAINED = 100;

/** Reads YAML or JSON that a person wrote. Every error gives the file, the line and a fix. */
export function parseYamlFile<Schema extends z.ZodType>(
  bytes: Uint8Array,
  fileName: string,
  schema: Schema,
): z.output<Schema> {
  const source = decode(bytes, fileName);
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys takes quadratic time.
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
    merge: true,
    uniqueKeys: false,
  });
  const refuse = (problems: Problem[]): Refusal => {
    const lines = problems
      .sort((a, b) => a.offset - b.offset)
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(({ offset, message }) => `${fileName}:${lineCounter.linePos(offset).line}: ${message}`);
    return new Refusal('bad_input', lines.join('\n'), `Edit ${fileName} and try again.`);
  };

  const unreadable = syntaxProblems(document, source);
  if (unreadable.length > 0) throw refuse(unreadable);

  const shape = z.toJSONSchema(schema, { io: 'input' }) as Shape;
  keepTextAsTyped(document.contents, shape);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 100 });
  } catch (error) {
    throw refuse([{ offset: 0, message: `${messageOf(error)}. Write the values out, without * references.` }]);
  }
  const result = schema.safeParse(value ?? {});
  if (result.success) return result.data;
  throw refuse(result.error.issues.slice(0, MAX_ISSUES_EXPLAINED).flatMap((issue) => explain(issue, document, shape)));
}

function decode(bytes: Uint8Array, fileName: string): string {
  if (bytes.length > MAX_FILE_BYTES) {
    throw new Refusal('bad_input', `${fileName} is larger than 4 MiB.`, 'Move long material to a file and name it.');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new Refusal('bad_input', `${fileName} is not UTF-8 text.`, 'Save it as UTF-8 and try again.');
  }
}

/** Where the schema wants text, `run: true` and `id: 1.0` mean what was typed. */
function keepTextAsTyped(node: unknown, shape: Shape | undefined): void {
  if (isScalar(node) && shape?.type === 'string' && node.value !== null) node.value = node.source;
  if (isSeq(node)) for (const item of node.items) keepTextAsTyped(item, shape?.items);
  if (isMap(node)) for (const { key, value } of node.items) keepTextAsTyped(value, shape?.properties?.[String(key)]);
}
