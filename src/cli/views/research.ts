import { count, listOf, oneLine } from '../../goal/text.ts';
import type { Collected } from '../../operations/research/dossier.ts';
import type { ResearchList } from '../../operations/research/knowledge.ts';
import type { Researched } from '../../operations/research/research.ts';
import { describeDossier, dossierLimits } from '../../research/dossier/page.ts';
import type { WebAccess } from '../../research/reading/web.ts';
import type { ResearchRecord } from '../../research/records/record.ts';
import { type Format, plainReportOf, reportOf } from '../../research/records/report.ts';
import type { Recheck } from '../../research/records/store.ts';
import { lines, paint } from '../terminal/output.ts';

export function webQuestion({ allow }: WebAccess): string {
  const also = allow.length > 0 ? `, and those of ${listOf(allow, 20)}` : '';
  return `May this run send searches to the web, and read public pages${also}?`;
}

export function recordView(record: ResearchRecord, format: Format): string {
  return (process.stdout.isTTY ? plainReportOf : reportOf)(record, format);
}

export function answerView({ answer, files, id }: Researched, wasAsked: boolean): string {
  if (answer === 'accepted') return `Saved in ${files.join(' and ')}.`;
  if (answer === 'waiting')
    return `Not saved yet. A person answers with \`goalseal research accept ${id}\`, or \`decline\`.`;
  return wasAsked
    ? 'Not saved. None of its text is kept.'
    : 'Not saved: there is no terminal to ask on. Add --yes to accept.';
}

export function recordsView({ records }: ResearchList): string {
  const rows = records.map(({ id, findings, question, truncated }) =>
    oneLine(`${id} · ${count(findings.length, 'finding')}${truncated ? ', truncated' : ''} · ${question}`, 200),
  );
  return rows.join('\n') || 'No research is stored yet. Start with: goalseal research "QUESTION"';
}

export function recheckView({ quotations, missing }: Recheck): string {
  return lines(
    `${quotations - missing.length} of ${count(quotations, 'quotation')} found in the stored sources.`,
    ...missing.map(({ finding, source }) => oneLine(`Not found: that of ${finding}, in ${source}.`, 200)),
  );
}

/** The graph as a tree: each entity stands under the first one that led to it. */
export function dossierView(dossier: Collected): string {
  const { nodes, edges, queued, files } = dossier;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const placed = new Set(nodes.slice(0, 1));
  const branch = (id: string, depth: number): string[] => {
    const children = edges.flatMap(({ from, to, relation }) => {
      const other = from === id ? byId.get(to) : to === id ? byId.get(from) : undefined;
      if (other?.depth !== depth || placed.has(other)) return [];
      placed.add(other);
      return { other, link: from === id ? `${relation} →` : `← ${relation}` };
    });
    return children.flatMap(({ other, link }) => [
      `${'  '.repeat(depth)}${paint('dim', oneLine(link, 40))} ${oneLine(other.id, 200)} ${paint('dim', oneLine(other.about, 70))}`.trimEnd(),
      ...branch(other.id, depth + 1),
    ]);
  };
  const seed = nodes[0]?.id ?? '';
  return lines(
    paint('bold', oneLine(seed, 200)),
    ...branch(seed, 1),
    '',
    describeDossier(dossier),
    queued.length > 0 && `Still queued: ${listOf(queued, 3)}.`,
    ...dossierLimits(dossier).map((limit) => oneLine(limit, 400)),
    `Saved in ${files.join(' and ')}.`,
  );
}
