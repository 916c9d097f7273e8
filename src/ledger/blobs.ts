import type { Database } from './database.ts';
import { digestOf } from './digest.ts';

/** Stores text that is too large or too private for an event, which points to it by the digest returned. */
export function putText(database: Database, text: string): string {
  const content = Buffer.from(text);
  const digest = digestOf(content);
  database.run('INSERT OR IGNORE INTO blobs (digest, content) VALUES (?, ?)', digest, content);
  return digest;
}

export function getText(database: Database, digest: string): string {
  const row = database.get<{ content: Uint8Array }>('SELECT content FROM blobs WHERE digest = ?', digest);
  if (row && digestOf(row.content) === digest) return Buffer.from(row.content).toString();
  throw database.damaged(`the stored text ${digest.slice(0, 12)} is ${row ? 'altered' : 'missing'}`);
}

export function getJson<Value>(database: Database, digest: string): Value {
  return JSON.parse(getText(database, digest)) as Value;
}
