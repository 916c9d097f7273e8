import { messageOf, Refusal } from '../../goal/refusal.ts';
import { isWebAddress, oneLine } from '../../goal/text.ts';
import { type Dialect, otlpOf, type Traced } from '../../loop/history/otlp.ts';
import { spansOf } from '../../loop/history/spans.ts';
import { storiesOf } from '../../loop/history/story.ts';
import { postJson } from '../../sources/web/post.ts';
import type { Project } from '../project.ts';
import { openWorked } from '../session/unsigned.ts';
import { findStory, type TraceRequest } from './trace.ts';

const ITERATIONS_PER_REQUEST = 20;

export interface ExportRequest extends TraceRequest {
  all?: boolean;
  format: Dialect | 'raw';
  /** Include briefings, signals, claims and what agents said. */
  content?: boolean;
}

/** One trace for each iteration. `raw` gives the spans as they are, under no convention. */
export function exportTrace(project: Project, request: ExportRequest): object {
  const traces = tracesOf(project, request);
  return request.format === 'raw' ? traces : otlpOf(traces, request.format);
}

/** Posts the traces to an OTLP/HTTP endpoint. */
export async function sendTrace(
  project: Project,
  request: ExportRequest,
  endpoint: string,
): Promise<{ traces: number; host: string }> {
  const { format } = request;
  if (format === 'raw') throw new Refusal('bad_input', 'An endpoint takes OTLP only.', 'Give another --format.');
  if (!isWebAddress(endpoint))
    throw new Refusal('bad_input', 'The endpoint is no web address.', 'Start it with https://.');
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/?$/, '/v1/traces');
  const traces = tracesOf(project, request);
  try {
    for (let at = 0; at < traces.length; at += ITERATIONS_PER_REQUEST) {
      const body = JSON.stringify(otlpOf(traces.slice(at, at + ITERATIONS_PER_REQUEST), format));
      const answer = await postJson(url.href, body, headersFor(format, project.caller.env));
      const rejected = /"rejectedSpans"\s*:\s*"?([1-9]\d*)/.exec(answer)?.[1];
      if (rejected) throw new Error(`${url.host} rejected ${rejected} of its spans`);
    }
  } catch (error) {
    const next = 'Check the address and its credentials. Sending again is safe, since the ids stay the same.';
    throw new Refusal('unavailable', `The trace was not delivered: ${oneLine(messageOf(error), 300)}.`, next);
  }
  return { traces: traces.length, host: url.host };
}

function tracesOf(project: Project, { slug, iteration, all, content = false }: ExportRequest): Traced[] {
  const goal = openWorked(project, slug);
  if (all && iteration !== undefined)
    throw new Refusal('bad_input', '--all takes no iteration.', 'Leave out one or the other.');
  const { id } = goal.chain.entry;
  const stories = all ? [...storiesOf(goal)].reverse() : [findStory(goal, iteration)];
  return stories.map((story) => ({
    key: `${id}/${story.seq}`,
    goalId: id,
    slug: goal.slug,
    spans: spansOf(goal, story, content),
  }));
}

function headersFor(dialect: Dialect, env: NodeJS.ProcessEnv): Record<string, string> {
  const { LANGFUSE_PUBLIC_KEY: user, LANGFUSE_SECRET_KEY: secret } = env;
  const pairs = (env.OTEL_EXPORTER_OTLP_TRACES_HEADERS ?? env.OTEL_EXPORTER_OTLP_HEADERS ?? '').matchAll(
    /([^,=]+)=([^,]*)/g,
  );
  const given = [...pairs].map(([, name = '', value = '']) => [
    name.trim().toLowerCase(),
    decodeURIComponent(value.trim()),
  ]);
  return {
    ...(dialect === 'langfuse' && { 'x-langfuse-ingestion-version': '4' }),
    ...(dialect === 'langfuse' && user && secret && { authorization: `Basic ${btoa(`${user}:${secret}`)}` }),
    ...Object.fromEntries(given),
  };
}
