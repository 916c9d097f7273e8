import * as z from 'zod/mini';
import { defineTool, type Tool } from '../../tools/tool.ts';
import type { HostContext } from '../session/tools/goal-tools.ts';
import { type ResearchInput, researchInput } from './input.ts';

const hosted = (): Promise<typeof import('./hosted.ts')> => import('./hosted.ts');

/** A test holds these three to 1,400 bytes, so what a model needs next is said in the answers. */
export const RESEARCH_TOOLS: Tool<unknown, HostContext>[] = [
  {
    name: 'research',
    description:
      'Research with checked quotes. gather: passages on a question, also from sources (URLs, paths). ' +
      'submit: grade findings. synthesize, list: stored research. ask_web, ask_save: a form for the user.',
    input: researchInput,
    run: async (input: ResearchInput, context) => (await hosted()).researchAnswer(input, context),
  },
  defineTool({
    name: 'dossier',
    description: 'Store a sourced graph of what relates to a symbol, file, ADR, URL, @user or concept.',
    input: z.object({ seed: z.string(), depth: z.optional(z.number()) }),
    run: async (input, context) => (await hosted()).dossierAnswer(input, context),
  }),
  defineTool({
    name: 'guard',
    description: 'Scan text for secrets, ID numbers and injections. No text: status.',
    input: z.object({ text: z.optional(z.string()) }),
    run: async ({ text }, context) => (await hosted()).guardAnswer(text, context),
  }),
];
