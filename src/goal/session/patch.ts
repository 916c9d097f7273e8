/** The files that a patch in Codex's format names. Codex trims these lines. */
export function patchedIn(text: string): string[] {
  const named = text.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return [...named].map(([, path = '']) => path.trim());
}
