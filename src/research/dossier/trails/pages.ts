import * as z from 'zod/mini';
import { fill, tagged } from '../../../goal/markup.ts';
import { firstBytes } from '../../../goal/text.ts';
import { findQuote } from '../../evidence/quotes.ts';
import { listAt } from '../../model.ts';
import EXTRACT from '../../prompts/extract.md';
import { withoutFragment } from '../../reading/web.ts';
import type { Source } from '../../records/record.ts';
import type { DossierNode } from '../dossier.ts';
import type { Ground, Lead, Trail } from '../lead.ts';

const BYTES_SHOWN = 12_000;
const namedSchema = z.object({ name: z.string(), type: z.enum(['user', 'concept']), quote: z.string() });

/** Only the seed and what a page named are searched for, so that no name from the project leaves it unasked. */
export function webTrail(ground: Ground): Trail {
  const { web, isSigned } = ground;
  return async (nodes) => {
    if (!web) return [];
    const found = await Promise.all(
      nodes.map(async (node) => {
        const { type, name, depth, sources } = node;
        if (type === 'url') return { node, page: await web.read(name, { isSigned: isSigned && depth === 0 }) };
        const isPublic =
          depth === 0 ? type !== 'file' && type !== 'decision' : sources.some((at) => at.startsWith('web:'));
        return { node, hits: isPublic ? await web.search(name) : [] };
      }),
    );
    const leads: Lead[][] = [];
    // One call of the model at a time, so that a cap is passed by at most one.
    for (const { node, page, hits = [] } of found) {
      const results = hits.map(({ url, title }): Lead => {
        const entity = { type: 'url', name: withoutFragment(url), about: title } as const;
        return { entity, relation: 'is a search result for', isInward: true, at: entity.name };
      });
      leads.push(page ? [...(await namedIn(ground, page.source)), ...linksOf(node, page.source, page.links)] : results);
    }
    return leads;
  };
}

/** Links to other sites come first: the rest are mostly a site's own menus. */
function linksOf(node: DossierNode, { place, title }: Source, links: readonly string[]): Lead[] {
  node.about ||= title;
  const isOwn = (link: string): number => Number(new URL(link).host === new URL(node.name).host);
  return links
    .toSorted((a, b) => isOwn(a) - isOwn(b))
    .map((name) => ({ entity: { type: 'url', name }, relation: 'links to', at: place }));
}

/** The people and concepts that a model finds in a page. Each needs a quotation that holds its name. */
async function namedIn({ model, library }: Ground, { place, text }: Source): Promise<Lead[]> {
  if (!model) return [];
  const prompt = fill(EXTRACT, { page: tagged('page', firstBytes(text, BYTES_SHOWN)) });
  const answer = await model.ask({ phase: 'dossier-extract', work: `Have the model read ${place}`, prompt });
  return listAt(answer, 'entities').flatMap((offered) => {
    const { name = '', type = 'concept', quote = '' } = namedSchema.safeParse(offered).data ?? {};
    if (name.trim() && quote.includes(name) && findQuote(quote, text)) {
      return { entity: { type, name, about: quote }, relation: 'mentions', at: place };
    }
    library.note(`What the model named in ${place} without a true quotation was dropped.`);
    return [];
  });
}
