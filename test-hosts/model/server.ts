import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { completions } from './completions.ts';
import { gemini } from './gemini.ts';
import { messages } from './messages.ts';
import { responses } from './responses.ts';
import type { Body, Reply, Usage } from './wire.ts';

const WIRES = [messages, responses, completions, gemini];
const FINISH = /"(?:stop_reason|finish_reason|finishReason)":"|response\.completed/;

export const USUAL_USAGE: Usage = { fresh: 100, cached: 850, output: 50 };

export interface Call {
  body: Body;
  headers: IncomingMessage['headers'];
  /** The whole request, for searching. */
  text: string;
  /** What the conversation's tools have returned so far. */
  toolResults: string[];
}

/** One reply for each call, the last one repeating; or a function, where calls may come in any order. */
export type Script = Reply[] | ((call: Call) => Reply | Promise<Reply>);

/** A model that does as it is told, on a loopback port. */
export class ModelServer {
  readonly calls: Call[] = [];
  /** Every token that it has billed, to hold a driver's count against. */
  tokens = 0;
  url = '';
  readonly #server = createServer((request, response) => this.#answer(request, response));

  constructor(public script: Script) {}

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  get toolResults() {
    return this.calls.at(-1)?.toolResults ?? [];
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const [url = ''] = request.url?.split('?') ?? [];
    const wire = WIRES.find(({ path }) => (typeof path === 'string' ? path === url : path.test(url)));
    // A host that is being ended may hang up halfway through its request.
    const body = wire && (await json(request).catch(() => undefined));
    if (!wire || !body) return void response.writeHead(404).end();
    const { model, whole } = url.match(wire.path)?.groups ?? {};
    body.model ??= model;

    const call = { body, headers: request.headers, text: JSON.stringify(body), toolResults: wire.toolResults(body) };
    const count = this.calls.push(call);
    const { script } = this;
    const reply = Array.isArray(script) ? (script[Math.min(count, script.length) - 1] ?? {}) : await script(call);
    if (reply.error) {
      response.writeHead(reply.error.status, { 'content-type': 'application/json', ...reply.error.headers });
      return void response.end(JSON.stringify({ type: 'error', error: reply.error.fields }));
    }

    const { usage = USUAL_USAGE } = reply;
    this.tokens += usage.fresh + usage.cached + usage.output;
    const events = wire.events(reply, { id: String(count), body, usage });
    response.writeHead(200, { 'content-type': whole ? 'application/json' : 'text/event-stream' });
    if (whole) return void response.end(JSON.stringify(events[0]));
    for (const event of events) {
      if (reply.breakOff && FINISH.test(JSON.stringify(event))) break;
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}
