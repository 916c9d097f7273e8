// The floors of docs/architecture.md, lowest first. A folder imports only from floors below its own.
const floors = [
  ['goal', 'guard', 'planner'],
  ['ledger', 'workspace', 'process', 'settings'],
  ['agents', 'checks', 'sources', 'tools'],
  ['loop', 'research'],
  ['operations'],
  ['mcp', 'hosts', 'web', 'library'],
  // The command line also starts the other surfaces.
  ['cli'],
];

// How to say no, and how to handle outside text: every folder needs these, also on the lowest floor.
const COMMON = '^src/goal/(refusal|text)\\.ts$';

// Comparing paths takes Node, so it is for every floor but the lowest.
const PATHS = '^src/workspace/paths\\.ts$';

const inside = (folders) => `^src/(${folders.join('|')})/`;

module.exports = {
  forbidden: [
    ...floors.flatMap((floor, level) =>
      floor.map((folder) => ({
        name: `floor-${folder}`,
        severity: 'error',
        from: { path: inside([folder]) },
        to: {
          path: '^src/',
          pathNot: [inside([folder, ...floors.slice(0, level).flat()]), COMMON, ...(level > 0 ? [PATHS] : [])],
        },
      })),
    ),
    {
      name: 'every-folder-has-a-floor',
      severity: 'error',
      from: { path: '^src/[^/]+/', pathNot: inside(floors.flat()) },
      to: {},
    },
    { name: 'core-is-pure', severity: 'error', from: { path: inside(floors[0]) }, to: { dependencyTypes: ['core'] } },
    {
      name: 'the-page-runs-in-a-browser',
      severity: 'error',
      from: { path: '^src/web/page/' },
      to: { path: '^src/', pathNot: '^src/(goal|web/page)/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: '^dist/', tsPreCompilationDeps: true },
};
