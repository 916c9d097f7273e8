import picomatch from 'picomatch';

/** A test for project paths. A pattern that names a folder covers what is in it, and `!pattern` takes paths out. */
export function matcherFor(patterns: readonly string[]): (path: string) => boolean {
  const compile = (globs: string[]): ((path: string) => boolean) => {
    const tidy = globs.map((glob) => glob.normalize('NFC').replace(/^\.(\/|$)|\/$/g, '') || '**');
    const matches = picomatch(
      tidy.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true },
    );
    // Folders such as app/(shop)/[id] are names before they are patterns.
    return (path) => matches(path) || tidy.some((glob) => `${path}/`.startsWith(`${glob.replace(/\/\*\*$/, '')}/`));
  };
  const included = patterns.filter((pattern) => !pattern.startsWith('!'));
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const isIncluded = compile(included.length === 0 && excluded.length > 0 ? ['**'] : included);
  const isExcluded = compile(excluded);
  return (path) => isIncluded(path.normalize('NFC')) && !isExcluded(path.normalize('NFC'));
}
