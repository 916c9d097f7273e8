import { createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto';

/** What a ledger commit's signature covers. The goal id and the parent keep it from being replayed anywhere else. */
export interface CommitContent {
  goalId: string;
  parent: string;
  tree: string;
}

function serializeContent({ goalId, parent, tree }: CommitContent): Buffer {
  return Buffer.from(JSON.stringify(['goalseal-ledger', goalId, parent, tree]));
}

/**
 * The Ed25519 key of one shift. It exists only in the worker's memory, so there is no key file to distribute or for an
 * agent to read. The goal's workflow records `publicKey` before the first push.
 */
export class LedgerSigner {
  readonly #keyPair = generateKeyPairSync('ed25519');
  readonly publicKey: string = this.#keyPair.publicKey.export({ format: 'jwk' }).x ?? '';

  signCommit(content: CommitContent): string {
    return sign(null, serializeContent(content), this.#keyPair.privateKey).toString('base64url');
  }
}

export function isSignedByAny(publicKeys: readonly string[], content: CommitContent, signature: string): boolean {
  return publicKeys.some((x) => {
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    return verify(null, serializeContent(content), key, Buffer.from(signature, 'base64url'));
  });
}
