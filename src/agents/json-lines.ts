import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import type * as z from 'zod/mini';
import { LineReader } from '../process/output.ts';

const MAX_LINE_BYTES = 16 * 1024 * 1024;

/** Passes on the lines that fit `schema`. Hosts write many kinds of line, and add more with each release. */
export function jsonLines<Row>(schema: z.ZodMiniType<Row>, onRow: (row: Row) => void): LineReader {
  return new LineReader(MAX_LINE_BYTES, (line) => {
    const row = parseJson(schema, line);
    if (row !== undefined) onRow(row);
  });
}

export function parseJson<Value>(schema: z.ZodMiniType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Feeds `lines` what a file holds past `offset`, and returns the offset to go on from. */
export function readOn(path: string, lines: LineReader, offset = 0): number {
  if (!existsSync(path)) return offset;
  const file = openSync(path, 'r');
  try {
    for (let position = offset; ; ) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = readSync(file, chunk, { position });
      if (length === 0) return position;
      lines.add(chunk.subarray(0, length));
      position += length;
    }
  } finally {
    closeSync(file);
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
