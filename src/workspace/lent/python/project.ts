import { posix } from 'node:path';
import { groupBy } from '../../../goal/group-by.ts';
import { Declarations, type Declared, type Texts } from '../declarations.ts';
import type { Inquiry } from '../inquiry.ts';
import { PYTHON_MANIFESTS } from '../kinds.ts';
import { foldersAbove } from '../places.ts';
import type { Distribution } from './distributions.ts';
import { lockedPins, normalName, readDeclared } from './requirements.ts';

export async function readDeclarations(
  environment: string,
  distributions: Distribution[],
  inquiry: Inquiry,
): Promise<Declarations> {
  const { root, signedText, currentText } = inquiry;
  const folders = [...new Set([...foldersAbove(environment), ...distributions.flatMap(({ source }) => source ?? [])])];
  const useLocks =
    (await lockedPins(folders, signedText)).length > 0 && (await lockedPins(folders, currentText)).length > 0;
  const read = async (texts: Texts): Promise<Declared> => {
    const declared = await readDeclared(root, folders, texts, useLocks);
    // A package of the project's own is declared by its manifest, which may be a setup.py that only pip can read.
    for (const { name, source, needs } of distributions) {
      if (source === null || !normalName(await manifestsIn(source, texts)).includes(name)) continue;
      if (source !== '.' && !declared.wanted.has(name) && !(await manifestsIn(source, signedText))) continue;
      for (const key of [name, ...needs.map(([key]) => key)])
        declared.wanted.set(key, await manifestsIn(source, texts));
    }
    return declared;
  };
  const needs = groupBy(
    distributions.flatMap(({ needs }) => needs),
    ([key]) => key,
  );
  const dependenciesOf = (key: string): string[] => needs.get(key)?.map(([, needed]) => needed) ?? [];
  return new Declarations(await read(signedText), await read(currentText), dependenciesOf);
}

export async function manifestsIn(folder: string, texts: Texts): Promise<string> {
  return (await Promise.all(PYTHON_MANIFESTS.map((name) => texts(posix.join(folder, name))))).join('');
}
