import { APICallError } from 'ai';
import { messageOf } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';

/** How Anthropic, OpenAI, Google, vLLM and llama.cpp each say that a request does not fit. */
const TOO_LONG =
  /prompt is too long|context[ _](?:length|window|size|limit)|input token count.{0,200}exceeds|request_too_large/i;
/** OpenAI answers 429 for an empty account too, and waiting does not fill it. */
const NO_CREDIT = /insufficient_quota/;
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|bad port/;

export interface Failure {
  kind: 'rate_limited' | 'passing' | 'too_long' | 'lasting';
  message: string;
  /** How long the provider asks us to wait, if it says. */
  waitMs: number | null;
  /** The provider turned the request down or never got it, so it cost nothing. */
  unbilled: boolean;
}

export function failureOf(error: unknown): Failure {
  if (!APICallError.isInstance(error)) {
    // An error event in a stream, or a stream that broke off.
    const text = error instanceof Error ? messageOf(error) : JSON.stringify(error);
    const kind = TOO_LONG.test(text) ? 'too_long' : NO_CREDIT.test(text) ? 'lasting' : 'passing';
    const message = text.match(/"message":"((?:[^"\\]|\\.)*)"/)?.[1] ?? text;
    return { kind, message: oneLine(message, 400), waitMs: null, unbilled: false };
  }
  const { statusCode: status = 0, message, responseBody: body = '', responseHeaders = {} } = error;
  const refused = status >= 400;
  return {
    kind: kindOf(status, `${message} ${body.slice(0, 4000)}`),
    message: oneLine(refused ? `${message || body} (HTTP ${status})` : message, 400),
    waitMs: waitOf(responseHeaders, body),
    unbilled: refused || NEVER_SENT.test(message),
  };
}

function kindOf(status: number, text: string): Failure['kind'] {
  if (NO_CREDIT.test(text)) return 'lasting';
  if (status === 429) return 'rate_limited';
  if (status === 413 || TOO_LONG.test(text)) return 'too_long';
  return status < 400 || status >= 500 || status === 408 || status === 409 ? 'passing' : 'lasting';
}

// Google gives the time in the body, as a google.rpc.RetryInfo.
function waitOf({ 'retry-after-ms': ms, 'retry-after': after }: Record<string, string>, body: string): number | null {
  const seconds = body.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1];
  const waits = [Number(ms), Number(after) * 1000, Date.parse(after ?? '') - Date.now(), Number(seconds) * 1000];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? null : Math.min(Math.max(0, Math.ceil(wait)), 1e12);
}
