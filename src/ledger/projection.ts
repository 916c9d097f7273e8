import { digestOf } from './digest.ts';

/** Defined by the build: see scripts/projection-version.ts. */
declare const REDUCER_DIGEST: string | undefined;

/** Identifies the code that computes a goal's state from its events. A state stored by other code is rebuilt. */
export const PROJECTION_VERSION: string = typeof REDUCER_DIGEST === 'undefined' ? 'unbuilt' : REDUCER_DIGEST;

/** The value of `heads.checksum`: `VERSION:DIGEST`. */
export function createChecksum(eventHash: string, stateJson: string): string {
  return `${PROJECTION_VERSION}:${digestOf(eventHash + stateJson)}`;
}

/** Format 1 stored the digest alone, which gives a null `version`. */
export function parseChecksum(checksum: string): { version: string | null; digest: string } {
  const separatorIndex = checksum.indexOf(':');
  return {
    version: separatorIndex < 0 ? null : checksum.slice(0, separatorIndex),
    digest: checksum.slice(separatorIndex + 1),
  };
}
