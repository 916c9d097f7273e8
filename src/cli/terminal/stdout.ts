import { fstatSync, writeSync } from 'node:fs';

// Setting up Node's own stream takes a tenth of `status` or a hook, so it is left for a terminal or a pipe that is full.

let isDevice: boolean | undefined;
let stream: NodeJS.WriteStream | undefined;

function mayBeTerminal(): boolean {
  isDevice ??= fstatSync(1).isCharacterDevice();
  return isDevice;
}

export function isOnTerminal(): boolean {
  return mayBeTerminal() && process.stdout.isTTY;
}

export function writeOut(text: string): void {
  const bytes = Buffer.from(text);
  const written = stream || mayBeTerminal() ? 0 : writeAtOnce(bytes);
  if (written === bytes.length) return;
  // A closed pipe or a lost terminal is no reason to abandon a run half-way.
  stream ??= process.stdout.on('error', () => {});
  stream.write(bytes.subarray(written));
}

function writeAtOnce(bytes: Buffer): number {
  try {
    return writeSync(1, bytes);
  } catch {
    return 0;
  }
}
