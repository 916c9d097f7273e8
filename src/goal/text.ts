/** For a file that a person writes. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const TERMINAL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][0-B]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Outside text without anything that could steer a terminal or reorder what a person reads. */
export function plain(text: string): string {
  return text.replace(TERMINAL_SEQUENCE, '').replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '');
}

/** For text that a person must judge, such as a command: unprintable characters are shown, not dropped. */
export function visible(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** The longest start of `text` that fits in `bytes`, never ending inside a character. */
export function firstBytes(text: string, bytes: number): string {
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(Math.max(0, bytes))).read);
}

export function lastBytes(text: string, bytes: number): string {
  const encoded = encoder.encode(text);
  let start = Math.max(0, encoded.length - bytes);
  while (((encoded[start] ?? 0) & 0xc0) === 0x80) start++;
  return decoder.decode(encoded.subarray(start));
}

export function oneLine(text: string, maxBytes: number): string {
  const line = plain(text.slice(0, maxBytes * 8))
    .replace(/\s+/g, ' ')
    .trim();
  return byteLength(line) <= maxBytes ? line : `${firstBytes(line, maxBytes - 3)}…`;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b and 3 more". `total` is for lists that were already cut short. */
export function listOf(items: readonly string[], most = 5, total = items.length): string {
  const shown = items.slice(0, most).map((item) => oneLine(item, 160));
  return total > shown.length ? `${shown.join(', ')} and ${total - shown.length} more` : shown.join(', ');
}

/** The source of a regular expression that matches just this text. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** A place in a document, as in `criteria[0].at-most`. */
export function dottedPath(path: readonly PropertyKey[]): string {
  return path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : `${at > 0 ? '.' : ''}${String(step)}`))
    .join('');
}

/** The number of the line that holds `offset`, from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function isWebAddress(value: string): boolean {
  return /^https?:\/\//i.test(value) && URL.canParse(value);
}
