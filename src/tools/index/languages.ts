export const GRAMMARS = [
  'typescript',
  'tsx',
  'javascript',
  'python',
  'go',
  'rust',
  'java',
  'cpp',
  'c-sharp',
  'ruby',
] as const;

export type Grammar = (typeof GRAMMARS)[number];

/** A language, its file name endings, and the grammar that finds its symbols. */
const LANGUAGES: [string, string, Grammar?][] = [
  ['typescript', 'ts mts cts', 'typescript'],
  ['typescript', 'tsx', 'tsx'],
  ['javascript', 'js jsx mjs cjs', 'javascript'],
  ['python', 'py pyi', 'python'],
  ['go', 'go', 'go'],
  ['rust', 'rs', 'rust'],
  ['java', 'java', 'java'],
  ['c', 'c h', 'cpp'],
  ['cpp', 'cc cpp cxx hh hpp hxx', 'cpp'],
  ['csharp', 'cs', 'c-sharp'],
  ['ruby', 'rb rake', 'ruby'],
  ['markdown', 'md mdx markdown'],
  ['shell', 'sh bash zsh'],
  ['yaml', 'yaml yml'],
  ['html', 'html htm'],
  ['kotlin', 'kt kts'],
  ...'json toml xml css sql php swift scala lua vue svelte'.split(' ').map((name): [string, string] => [name, name]),
];

export interface Language {
  name: string;
  grammar?: Grammar;
}

const BY_ENDING = new Map<string, Language>(
  LANGUAGES.flatMap(([name, endings, grammar]) => endings.split(' ').map((ending) => [ending, { name, grammar }])),
);

export function languageOf(path: string): Language | undefined {
  return BY_ENDING.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}
