import type { Match } from '../../guard/rules.ts';
import { isLiteral, isMixed } from '../../guard/secret-shapes.ts';
import { getSecretValues } from '../../guard/secret-variables.ts';
import { findOccurrences } from '../../guard/secrets.ts';
import { findEnvDirectories, readEnvFiles } from '../env-files.ts';
import type { SecretFinder } from './file-secrets.ts';

/**
 * Finds the secret values of the environment files around `root`, however short. They have the kind `password`, which
 * test data may hold. A value of words alone, such as "dev-secret", is often also a default in the code, and passes.
 */
export function createEnvPasswordFinder(root: string): SecretFinder {
  let passwords: string[] | undefined;
  return (text): Match[] => {
    passwords ??= findEnvDirectories(root)
      .flatMap(readEnvFiles)
      .flatMap(([name, value]) => getSecretValues(name, value))
      .filter((value) => isMixed(value) && isLiteral(value));
    return passwords.flatMap((password) => findOccurrences(text, password, 'password'));
  };
}
