import { version } from '../../../package.json';
import { digestOf } from '../../ledger/digest.ts';
import type { Attributes, Span } from './spans.ts';

const SPAN_KIND_INTERNAL = 1;
const STATUS_CODE_ERROR = 2;

export type Dialect = 'otel-genai' | 'langfuse';

/** One iteration. `key` names it for good, so that exporting it twice gives the same ids. */
export interface Traced {
  key: string;
  goalId: string;
  slug: string;
  spans: Span[];
}

const OPERATIONS: Partial<Record<Span['kind'], [operation: string, nameKey: string]>> = {
  iteration: ['invoke_workflow', 'gen_ai.workflow.name'],
  agent: ['invoke_agent', 'gen_ai.agent.name'],
  action: ['execute_tool', 'gen_ai.tool.name'],
};

// Langfuse counts usage and cost only for a generation.
const OBSERVATION_TYPES = {
  iteration: 'chain',
  phase: 'span',
  agent: 'generation',
  action: 'tool',
  verdict: 'evaluator',
};

/** An ExportTraceServiceRequest in OTLP's JSON encoding. */
export function otlpOf(traces: readonly Traced[], dialect: Dialect): object {
  const spans = traces.flatMap((trace) => trace.spans.map((span) => encoded(trace, span, dialect)));
  const resource = { attributes: listed({ 'service.name': 'goalseal', 'service.version': version }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'goalseal', version }, spans }] }] };
}

function encoded(trace: Traced, span: Span, dialect: Dialect): object {
  const idOf = (key: string): string => digestOf(`${trace.key} ${key}`).slice(0, 16);
  const { kind, name, parent, error } = span;
  const prefix = OPERATIONS[kind]?.[0] ?? (kind === 'verdict' ? 'check' : null);
  return {
    traceId: digestOf(trace.key).slice(0, 32),
    spanId: idOf(span.key),
    ...(parent && { parentSpanId: idOf(parent) }),
    name: prefix ? `${prefix} ${name}` : name,
    kind: SPAN_KIND_INTERNAL,
    startTimeUnixNano: `${span.beganAt}000000`,
    endTimeUnixNano: `${span.endedAt}000000`,
    attributes: listed(dialect === 'langfuse' ? forLangfuse(trace, span) : forGenAi(trace, span)),
    ...(error && { status: { code: STATUS_CODE_ERROR, message: error } }),
  };
}

function forGenAi({ goalId }: Traced, span: Span): Attributes {
  const { kind, name, key, error, model, tokens, usd, facts, input, output } = span;
  const [operation, nameKey = 'goalseal.name'] = OPERATIONS[kind] ?? [];
  const messages = (role: string, content?: string, more = {}): string | undefined =>
    content && JSON.stringify([{ role, parts: [{ type: 'text', content }], ...more }]);
  const answers = messages('assistant', output, { finish_reason: error ? 'error' : 'stop' });
  const content = {
    iteration: { 'gen_ai.input.messages': messages('user', input), 'gen_ai.output.messages': answers },
    agent: { 'gen_ai.input.messages': messages('user', input), 'gen_ai.output.messages': answers },
    action: {
      'gen_ai.tool.call.id': key,
      'gen_ai.tool.call.arguments': input && JSON.stringify({ command: input }),
      'gen_ai.tool.call.result': output && JSON.stringify({ last_line: output }),
    },
    phase: { 'goalseal.document': output },
    verdict: { 'goalseal.summary': output },
  }[kind];
  return {
    'gen_ai.operation.name': operation,
    [nameKey]: name,
    // The conventions split tokens into input and output, and the ledger has only their sum.
    ...(kind === 'agent' && {
      'gen_ai.request.model': model,
      'goalseal.usage.tokens': tokens,
      'goalseal.usage.usd': usd,
    }),
    'error.type': error,
    'goalseal.goal.id': goalId,
    ...prefixed('goalseal.', facts),
    ...content,
  };
}

function forLangfuse(
  { goalId, slug }: Traced,
  { kind, error, model, tokens, usd, facts, input, output }: Span,
): Attributes {
  const total = (amount?: number | null): string | null =>
    kind === 'agent' && typeof amount === 'number' ? JSON.stringify({ total: amount }) : null;
  return {
    'langfuse.trace.name': slug,
    'langfuse.session.id': goalId,
    ...prefixed('langfuse.observation.', {
      type: OBSERVATION_TYPES[kind],
      level: error && 'ERROR',
      status_message: error,
      'model.name': model,
      usage_details: total(tokens),
      cost_details: total(usd),
      input,
      output,
      ...prefixed('metadata.', facts),
    }),
  };
}

function prefixed(prefix: string, attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).map(([key, value]) => [prefix + key, value]));
}

/** What is unknown is left out, and never sent as zero. */
function listed(attributes: Attributes): { key: string; value: object }[] {
  return Object.entries(attributes).flatMap(([key, value]) => {
    if (value === null || value === undefined || value === '') return [];
    if (typeof value !== 'number')
      return { key, value: typeof value === 'string' ? { stringValue: value } : { boolValue: value } };
    return { key, value: key.endsWith('.usd') ? { doubleValue: value } : { intValue: String(value) } };
  });
}
