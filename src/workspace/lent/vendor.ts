import { posix } from 'node:path';
import { UNDECLARED, unexplained } from './declarations.ts';
import type { Inquiry, Judge } from './inquiry.ts';
import { foldersAbove } from './places.ts';

const LOCKFILES = ['go.mod', 'composer.lock', 'Gemfile.lock', 'Cargo.lock'];

/** A vendor folder is judged whole: it may be filled for the first time, or change along with its lockfile. */
export async function vendorJudge(folder: string, { signedFiles, signedText, currentText }: Inquiry): Promise<Judge> {
  const isNew = ![...signedFiles.keys()].some((path) => path.startsWith(`${folder}/`));
  let isLocked = false;
  for (const file of foldersAbove(folder).flatMap((above) => LOCKFILES.map((name) => posix.join(above, name)))) {
    const [signed, now] = [await signedText(file), await currentText(file)];
    if (now !== null && (isNew || (signed !== null && signed !== now))) return async () => null;
    isLocked ||= now !== null;
  }
  return async ({ change }) => (isLocked ? unexplained(change) : UNDECLARED);
}
