import { findProtection } from '../../../src/checks/protection/find.ts';

/** A project held in memory. Objects become JSON. */
export function createProjectFiles(files = {}) {
  const links = Object.keys(files).filter((path) => files[path].linkTo);
  const textOf = (path) =>
    files[path].linkTo ?? (typeof files[path] === 'string' ? files[path] : JSON.stringify(files[path]));
  const paths = Object.keys(files);
  const texts = async (some) => some.map(textOf);
  const holding = async (words) => paths.filter((path) => words.some((word) => textOf(path).includes(word)));
  return { paths, links, texts, holding };
}

/** The protection of a command, as it comes back from storage. */
export async function protectionOf(command, files = {}) {
  return JSON.parse(JSON.stringify(await findProtection(command, createProjectFiles(files))));
}
