import { findSecrets } from '../guard/secrets.ts';

const ENV_FILE = /^(?:\.env(?:[._-].+)?|.+\.env|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc)$/i;
const CREDENTIAL_FILE =
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|pgpass|pypirc|git-credentials)|(?:credentials|secrets?)\.(?:json|ya?ml|toml)|.+\.(?:key|p12|pfx|jks|keystore|ppk|tfvars|tfstate))$/i;
const TEMPLATE_FILE = /example|sample|template|\.dist$/i;
/** A larger file is not read to look for a key. */
export const MAX_KEY_FILE_BYTES: number = 32 * 1024;

export function isEnvFileName(name: string): boolean {
  return ENV_FILE.test(name) && !TEMPLATE_FILE.test(name);
}

/** Whether files of this name exist to hold secrets. */
export function hasSecretName(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return isEnvFileName(name) || (CREDENTIAL_FILE.test(name) && !TEMPLATE_FILE.test(name));
}

export function hasPrivateKey(content: Buffer): boolean {
  if (!content.includes('PRIVATE KEY') && !content.includes('AGE-SECRET-KEY')) return false;
  return findSecrets(content.toString()).some(({ kind }) => kind === 'private key');
}
