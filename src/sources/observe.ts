import { kindOf, type Source, type SourceKind } from '../goal/contract/sources.ts';
import { messageOf } from '../goal/refusal.ts';
import type { Gap, Reading } from '../goal/state/signal.ts';
import { formatDuration, parseDuration } from '../goal/units.ts';
import { LONGEST_TIMER_MS } from '../process/run-process.ts';
import { Findings } from './findings.ts';
import type { ObserveContext, Observer } from './observer.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_LIMIT = 500;
/** How long an observer may take to wind up. One that is stuck, as on a dead network disk, is then left behind. */
const GRACE_MS = 10_000;

const OBSERVERS: Record<SourceKind, () => Promise<{ read: Observer }>> = {
  run: () => import('./kinds/command.ts'),
  files: () => import('./kinds/files.ts'),
  git: () => import('./kinds/git.ts'),
  url: () => import('./kinds/page.ts'),
  search: () => import('./kinds/search.ts'),
  feed: () => import('./kinds/feed.ts'),
  mailbox: () => import('./kinds/mailbox.ts'),
  ask: () => import('./kinds/person.ts'),
};

export interface Observation {
  readings: Reading[];
  gaps: Gap[];
}

/** Reads all sources at once. It never fails: whatever cannot be read is a gap. */
export async function observe(sources: readonly Source[], context: ObserveContext): Promise<Observation> {
  const all = await Promise.all(sources.map((source) => visit(source, context)));
  return { readings: all.flatMap(({ readings }) => readings), gaps: all.flatMap(({ gaps }) => gaps) };
}

async function visit(source: Source, context: ObserveContext): Promise<Findings> {
  const { kind, target } = kindOf(source);
  const { read } = await OBSERVERS[kind]();
  const findings = new Findings(source, context.env);
  const timeoutMs = Math.min(parseDuration(source.timeout ?? '') ?? DEFAULT_TIMEOUT_MS, LONGEST_TIMER_MS - GRACE_MS);
  const deadline = new AbortController();
  const signal = AbortSignal.any([deadline.signal, ...(context.signal ? [context.signal] : [])]);
  const timers = [setTimeout(() => deadline.abort(), timeoutMs)];
  const abandoned = new Promise((_, reject) => {
    signal.addEventListener('abort', () => timers.push(setTimeout(reject, GRACE_MS).unref()));
  });
  abandoned.catch(() => {});
  try {
    signal.throwIfAborted();
    const limit = source.limit ?? DEFAULT_LIMIT;
    await Promise.race([read({ ...context, source, target, limit, timeoutMs, signal, findings }), abandoned]);
  } catch (error) {
    const late = `it took longer than ${formatDuration(timeoutMs)}; raise its \`timeout\` if it needs more`;
    findings.fail(context.signal?.aborted ? 'the reading was stopped' : signal.aborted ? late : messageOf(error));
  } finally {
    for (const timer of timers) clearTimeout(timer);
  }
  return findings;
}
