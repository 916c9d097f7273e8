import { inline, table } from '../../goal/markup.ts';
import { count } from '../../goal/text.ts';
import { formatCount, formatDuration, formatUsd, toMicroUsd } from '../../goal/units.ts';
import type { Contradiction, Cost, Finding, ResearchRecord } from './record.ts';

export const FORMATS = ['report', 'brief', 'table'] as const;
export type Format = (typeof FORMATS)[number];

const BRIEF_FINDINGS = 5;

export function section(title: string, body: string | false): string | false {
  return body !== false && body !== '' && `## ${title}\n\n${body}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${inline(item)}`).join('\n');
}

export function describeCost({ calls, seconds, tokens, usd, partial }: Cost): string {
  const time = formatDuration(seconds * 1000);
  if (calls === 0) return time;
  const least = partial ? 'at least ' : '';
  const spent = [
    tokens === null ? 'unknown tokens' : `${least}${formatCount(tokens)} tokens`,
    usd === null ? 'unknown dollars' : least + formatUsd(toMicroUsd(usd)),
  ];
  return [time, count(calls, 'model call'), ...spent].join(', ');
}

export function screeningNotes({ screened, injections }: Pick<ResearchRecord, 'screened' | 'injections'>): string[] {
  return [
    ...(screened ? [] : ['The screen was off: sources may hold instructions aimed at a model.']),
    ...injections.map(
      ({ place, sign, isHidden }) =>
        `Injection attempt withheld from ${place}${isHidden ? ', in hidden text' : ''}: it ${sign}.`,
    ),
  ];
}

/** A record as Markdown, in which all outside text is escaped. */
export function reportOf(record: ResearchRecord, format: Format): string {
  const isBrief = format === 'brief';
  const findings = isBrief ? record.findings.slice(0, BRIEF_FINDINGS) : record.findings;
  const sides = record.findings.filter(({ id }) => record.contradictions.some(({ sides }) => sides.includes(id)));
  const cited = new Set([...findings, ...sides].flatMap(sourcesOf));
  const more = record.findings.length - findings.length;
  const listed =
    format === 'table'
      ? table(
          ['Finding', 'Claim', 'Grade', 'Why', 'Sources'],
          findings.map((one) => [one.id, one.claim, one.grade, one.why, sourcesOf(one).join(', ')]),
        )
      : findings.map(isBrief ? lineOf : entryOf).join(isBrief ? '\n' : '\n\n');
  return [
    `# ${inline(record.question)}`,
    record.truncated && '**Truncated:** see the limits for what was skipped.',
    section('Summary', inline(record.summary).replace(/\\\[(F\d+(?:, F\d+)*)\\\]/g, '[$1]')),
    section('Findings', findings.length > 0 && listed + (more > 0 ? `\n- … and ${more} more.` : '')),
    section('Contradictions', record.contradictions.length > 0 && contradictionsOf(record)),
    section('Method', bullets(methodOf(record).slice(0, isBrief ? 1 : undefined))),
    section('Limits', bullets(limitsOf(record))),
    section(
      'Sources',
      record.sources
        .filter(({ id }) => cited.has(id))
        .map(sourceLine)
        .join('\n'),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** For a terminal or a model, where nothing renders Markdown and its escapes would only be in the way. */
export function plainReportOf(record: ResearchRecord, format: Format): string {
  return reportOf(record, format).replace(/\\(.)|(@)\u200b/g, '$1$2');
}

function sourcesOf({ evidence }: Finding): string[] {
  return [...new Set(evidence.map(({ source }) => source))];
}

function lineOf(finding: Finding): string {
  return `- **${inline(finding.id)}, ${finding.grade}:** ${inline(finding.claim)} (${inline(sourcesOf(finding).join(', '))})`;
}

function entryOf({ id, claim, grade, why, evidence }: Finding): string {
  const heading = `**${inline(id)}, ${grade}** (${inline(why)})`;
  const quotes = evidence
    .map(
      ({ source, quote }) =>
        `> ${quote
          .split(/\s*\n\s*/)
          .map(inline)
          .join('\n> ')} (${inline(source)})`,
    )
    .join('\n>\n');
  // A passage that is its own claim is shown once.
  return `${heading}${evidence[0]?.quote.replace(/\s+/g, ' ').includes(claim) ? '' : `: ${inline(claim)}`}\n\n${quotes}`;
}

function contradictionsOf({ contradictions, findings }: ResearchRecord): string {
  const side = (id: string): string =>
    findings
      .filter((one) => one.id === id)
      .map((one) => `${id}: ${one.claim} (${sourcesOf(one).join(', ')})`)
      .join();
  const outcome = ({ winner, settledBy }: Contradiction): string =>
    winner ? `${winner}, on ${settledBy}` : 'unresolved';
  return table(
    ['One side', 'The other', 'Settled for'],
    contradictions.map((one) => [...one.sides.map(side), outcome(one)]),
  );
}

function methodOf({ method, sources, cost, screened }: ResearchRecord): string[] {
  const { depth, agent, subQuestions, sourcesRead, web, from } = method;
  const how =
    depth === 'synthesis' ? `A synthesis of ${from.join(', ')}` : `Depth ${depth}, ${web ? 'with' : 'without'} the web`;
  const who = agent ? `the agent was ${agent}` : 'no model';
  const read = `${count(sourcesRead, 'source')} read${screened ? ' and screened' : ''}, ${sources.length} cited`;
  return [`${how}; ${who}. ${read}. Cost: ${describeCost(cost)}.`, ...subQuestions.map((part) => `Asked: ${part}`)];
}

function limitsOf(record: ResearchRecord): string[] {
  const { limits, skipped, dropped, method } = record;
  const lost = `Dropped: ${count(dropped.findings, 'finding')}, and ${count(dropped.quotations, 'quotation')} not found in the source named.`;
  return [
    ...limits,
    ...skipped.map((work) => `Skipped: ${work}`),
    ...(dropped.findings + dropped.quotations > 0 ? [lost] : []),
    ...screeningNotes(record),
    method.agent || method.depth === 'synthesis'
      ? 'Every quotation was found in its source. Whether it means what the claim says is for you to judge.'
      : 'These are passages ranked by their words. No model judged whether they answer the question.',
  ];
}

function sourceLine({ id, place, title, quality, date, readAt, sameAs }: ResearchRecord['sources'][number]): string {
  const facts = [quality, date ?? 'undated', `read ${readAt.slice(0, 10)}`, sameAs && `not independent of ${sameAs}`];
  return bullets([`${id}: ${title ? `${title}, ` : ''}${place} (${facts.filter(Boolean).join(', ')})`]);
}
