const DOC_COMMENT = /^[ \t]*\/\/[/!](.*)/;

function examplesIn(source: string): string[] {
  const examples: string[] = [];
  let open: string[] = [];
  for (const line of source.split(/\r?\n/)) {
    const text = line.match(DOC_COMMENT)?.[1];
    if (text === undefined) open = [];
    else if (open.length > 0 && /^ ?```[ \t]*$/.test(text)) examples.push([...open.splice(0), `///${text}`].join('\n'));
    else if (open.length > 0 || /^ ?```/.test(text)) open.push(`///${text}`);
  }
  return examples;
}

/** The Rust source `into`, with the doc tests of `from` that it lacks. They use the public API, so any place will do. */
export function withDoctests(from: string, into: string): string {
  const present = new Set(examplesIn(into));
  return examplesIn(from)
    .filter((example) => !present.has(example))
    .reduce((source, example) => `${source}\n${example}\n#[cfg(doctest)]\nmod signed_${source.length} {}\n`, into);
}
