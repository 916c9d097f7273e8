import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from './policy.ts';

const POLL_MS = 15;
/** One socket may close as another opens, which leaves the counts unchanged. */
const MAX_SCAN_INTERVAL_MS = 500;
/** A scan walks the kernel's whole hash table. Waiting this multiple of its duration bounds its share of a core. */
const SCAN_BACKOFF_FACTOR = 10;
const LISTENING_ROW = /^ *\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A /gm;

/** The loopback addresses at which a listener on `hexAddress` accepts. Debian maps the host name to 127.0.1.1. */
function getLoopbackAddresses(hexAddress: string): string[] {
  const bytes = Buffer.from(hexAddress, 'hex');
  const address = (endianness() === 'LE' ? bytes.swap32() : bytes).toString('hex');
  if (/^0+$/.test(address)) return ['127.0.0.1', '127.0.1.1', ...(bytes.length > 4 ? ['::1'] : [])];
  if (/^0{31}1$/.test(address)) return ['::1'];
  return /^(?:0{20}ffff)?7f.{6}$/.test(address) ? [bytes.subarray(-4).join('.')] : [];
}

/** The loopback endpoints that accept connections, from the text of /proc/net/tcp and tcp6. */
export function parseListeners(table: string): Endpoint[] {
  return [...table.matchAll(LISTENING_ROW)].flatMap(([, address = '', port = '']) =>
    getLoopbackAddresses(address).map((host) => ({ host, port: Number.parseInt(port, 16) })),
  );
}

async function readProcNet(...names: string[]): Promise<string> {
  // A kernel without IPv6 has no file for it.
  const texts = await Promise.all(names.map((name) => readFile(`/proc/net/${name}`, 'latin1').catch(() => '')));
  return texts.join('');
}

/** Yields the host's loopback listeners at once, and again whenever they may have changed, until `signal` aborts. */
export async function* watchListeners(signal: AbortSignal): AsyncGenerator<Endpoint[]> {
  let [lastCounts, lastScanTime, scanMs] = ['', -Infinity, 0];
  while (!signal.aborted) {
    const counts = String((await readProcNet('sockstat', 'sockstat6')).match(/^TCP6?: inuse \d+/gm));
    const startTime = performance.now();
    const intervalMs = counts === lastCounts ? MAX_SCAN_INTERVAL_MS : scanMs * SCAN_BACKOFF_FACTOR;
    if (startTime - lastScanTime >= Math.min(intervalMs, MAX_SCAN_INTERVAL_MS)) {
      const table = await readProcNet('tcp', 'tcp6');
      [lastCounts, lastScanTime, scanMs] = [counts, startTime, performance.now() - startTime];
      yield parseListeners(table);
    }
    await sleep(POLL_MS, null, { ref: false });
  }
}
