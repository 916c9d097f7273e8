import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';

const ALGORITHM = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts files under the key of one state directory, which is created when it is first needed. */
export class Cipher {
  readonly #keyPath: string;
  #key: Buffer | undefined;

  constructor(home: string) {
    this.#keyPath = join(home, 'vault.key');
  }

  /** The file is on disk when this returns, so the caller may delete the plaintext. */
  writeFile(path: string, content: Buffer): void {
    if (!this.#key && !existsSync(this.#keyPath)) this.#createKey();
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, this.#readKey(), nonce);
    const encrypted = Buffer.concat([nonce, cipher.update(content), cipher.final(), cipher.getAuthTag()]);
    writeDurably(path, encrypted, renameSync);
  }

  readFile(path: string): Buffer {
    try {
      const encrypted = readFileSync(path);
      const decipher = createDecipheriv(ALGORITHM, this.#readKey(), encrypted.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(encrypted.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(encrypted.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    } catch {
      const message = `${path} cannot be decrypted with ${this.#keyPath}: one of them is missing or damaged.`;
      throw new Refusal('damaged', message, 'Restore both from a backup.');
    }
  }

  #readKey(): Buffer {
    this.#key ??= readFileSync(this.#keyPath);
    return this.#key;
  }

  #createKey(): void {
    try {
      // Unlike a rename, a link never replaces the key that another process has just created.
      writeDurably(this.#keyPath, randomBytes(KEY_BYTES), linkSync);
    } catch {
      if (!existsSync(this.#keyPath)) writeDurably(this.#keyPath, randomBytes(KEY_BYTES), renameSync);
    }
  }
}

function writeDurably(path: string, content: Buffer, publish: (from: string, to: string) => void): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporaryPath = join(dirname(path), `.${randomUUID()}`);
  try {
    writeFileSync(temporaryPath, content, { mode: 0o600, flush: true });
    publish(temporaryPath, path);
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}
