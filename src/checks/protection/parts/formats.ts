export type Table = Record<string, unknown>;

export interface Format {
  /** Throws on text that isn't in this format. */
  read(text: string): unknown;
  write(table: Table, like: string): string;
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const json: Format = {
  read: (text) => JSON.parse(text),
  write: (table, like) => `${JSON.stringify(table, null, like.match(/^[ \t]+/m)?.[0] ?? 2)}\n`,
};

/** Python's dialect: an indented line continues a value. Each section is kept as its lines, since only whole ones move. */
const ini: Format = {
  read(text): Table {
    const sections: Record<string, string[]> = Object.create(null);
    let lines: string[] | undefined;
    for (const line of text.split(/\r\n?|\n/).filter((each) => !/^\s*([#;]|$)/.test(each))) {
      // configparser takes an indented header where no value is open.
      const name = line.match(lines?.length ? /^\[([^\]]+)\]/ : /^\s*\[([^\]]+)\]/)?.[1];
      if (name !== undefined) {
        sections[name] ??= [];
        lines = sections[name];
      } else if (!lines) throw new SyntaxError('A setting comes before any section.');
      else if (/^\s/.test(line)) lines.push(`    ${line.trim()}`);
      else lines.push(line.replace(/(?<!\s)\s*[=:]\s*/, ' = ').trim());
    }
    return sections;
  },
  write: (table) =>
    Object.entries(table)
      .map(([name, lines]) => [`[${name}]`, ...(lines as string[]), ''].join('\n'))
      .join('\n'),
};

export async function formatOf(path: string): Promise<Format> {
  if (path.endsWith('.toml')) {
    const { parse, stringify } = await import('smol-toml');
    // Big integers keep 1 and 1.0 apart.
    return {
      read: (text) => parse(text.replaceAll('\r\n', '\n'), { integersAsBigInt: true }),
      write: (table) => stringify(table, { numbersAsFloat: true }),
    };
  }
  if (/\.ya?ml$/.test(path)) {
    // The package is CommonJS, so in the bundle a lazy import of it has only a default.
    const { parse, stringify } = (await import('yaml')).default;
    return { read: (text) => parse(text, { logLevel: 'error' }) ?? {}, write: (table) => stringify(table) };
  }
  return path.endsWith('.json') ? json : ini;
}
