import { generateKeyPairSync, hash } from 'node:crypto';

/** Letters and digits that look random, and are the same in every run. */
export function noise(length: number, seed = 'seed') {
  return `7${hash('sha512', seed, 'base64').replace(/\W/g, '')}`.slice(0, length);
}

// Made at run time, so that no scanner takes this repository for a leak.
export const fake = {
  githubToken: `gh${'p'}_${noise(36)}`,
  password: `Tr${noise(9, 'password')}`,
  ssn: [219, '09', 9999].join('-'),
  privateKey: () =>
    generateKeyPairSync('ec', { namedCurve: 'P-521' })
      .privateKey.export({ type: 'pkcs8', format: 'pem' })
      .toString()
      .trim(),
};
