import { defineTool } from '../tool.ts';
import { indexInput } from './input.ts';

export const indexTool = defineTool({
  name: 'index',
  description:
    "The project's files and top-level symbols, always current. search: find a symbol or path by query. " +
    'read: outline the file or folder at path. append: update; create: rebuild (neither is needed first).',
  input: indexInput,
  run: async (request, context) => (await (await import('./run.ts')).runIndex(request, context)).text,
});
