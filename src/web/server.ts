import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import * as z from 'zod';
import { asRefusal, Refusal, type RefusalCode } from '../goal/refusal.ts';
import { redactRefusal } from '../ledger/redaction.ts';
import type { Board } from '../operations/dashboard/board.ts';
import { Access, requireOwnOrigin } from './access.ts';
import { ANSWERS } from './answers.ts';
import { pageDocument } from './document.ts';
import { type Handler, parsed, type Subject } from './handler.ts';
import { Live } from './live.ts';
import { QUERIES } from './queries.ts';
import { type Ask, Questions } from './questions.ts';

const MAX_BODY_BYTES = 100_000;
const STATUSES: Partial<Record<RefusalCode, 400 | 403 | 404 | 500>> = {
  bad_input: 400,
  person_only: 403,
  not_found: 404,
  damaged: 500,
  unavailable: 500,
};

const ticketBody = z.strictObject({ ticket: z.string().min(32).max(100) });
const sessionBody = z.union([ticketBody, z.strictObject({ code: z.string().max(100) })]);

export interface Dashboard {
  /** It holds nothing secret, and leads to a page that asks for a code. */
  address: string;
  newCode(): string;
  /** An address that opens the page once. */
  newLink(): string;
  close(): void;
}

/** Serves the page on this machine's loopback address. Port 0 is any free one. */
export async function serve(board: Board, wantedPort: number): Promise<Dashboard> {
  // Read now, while the browser is still starting. A ledger that cannot be read is then reported on the terminal.
  board.refresh();
  const access = new Access();
  const port = (): number => (server.address() as AddressInfo).port;
  const server = createServer(getRequestListener(routes(board, access, port).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening').catch((error) => {
    throw new Refusal(
      'unavailable',
      `Port ${wantedPort} cannot be used (${error.code}).`,
      'Choose another, or leave --port out.',
    );
  });
  const address = `http://127.0.0.1:${port()}/`;
  return {
    address,
    newCode: (): string => access.newCode(),
    newLink: (): string => `${address}#ticket=${access.ticketForLink()}`,
    close: (): void => server.close().closeAllConnections(),
  };
}

function routes(board: Board, access: Access, port: () => number): Hono {
  const [live, questions, { html, policy }] = [new Live(board), new Questions(), pageDocument()];
  const open = (context: Context): Subject => {
    live.catchUp();
    return board.open(context.req.query('ref') ?? '');
  };
  const app = new Hono();
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY' }), (context, next) => {
    context.header('Content-Security-Policy', policy);
    context.header('Cache-Control', 'no-store');
    return next();
  });
  app.use(requireOwnOrigin(port), bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }));
  app.get('/', (context) => context.html(html));
  app.post('/session', async (context) => {
    const body = await read(context, sessionBody);
    return context.json({ secret: 'code' in body ? access.redeemCode(body.code) : access.redeem(body.ticket) });
  });

  app.use('/api/*', access.requireSecret);
  app.post('/api/reload', async (context) => {
    access.expectReload((await read(context, ticketBody)).ticket);
    return context.json({});
  });
  app.get('/api/live', (context) => context.body(live.stream(), 200, { 'Content-Type': 'application/x-ndjson' }));
  for (const [name, { schema, run }] of Object.entries<Handler<Subject>>(QUERIES)) {
    app.post(`/api/show/${name}`, async (context) => {
      const input = await read(context, schema);
      return context.json((await run(open(context), input)) as object);
    });
  }
  for (const [name, { schema, run }] of Object.entries<Handler<Subject & { ask: Ask }, unknown, string>>(ANSWERS)) {
    app.post(`/api/answer/${name}`, async (context) => {
      const [input, subject] = [await read(context, schema), open(context)];
      return context.json(await questions.begin(subject, async (ask) => run({ ...subject, ask }, input)));
    });
  }
  app.post('/api/questions/:digest/agree', async (context) =>
    context.json(await questions.agree(context.req.param('digest'))),
  );
  app.post('/api/questions/:digest/decline', (context) => {
    questions.decline(context.req.param('digest'));
    return context.json({});
  });

  app.notFound(() => {
    throw new Refusal('not_found', 'There is nothing at this address.', 'Open the link that `goalseal ui` printed.');
  });
  return app.onError((error, context) => {
    const { code, message, next } = redactRefusal(asRefusal(error), process.env);
    return context.json({ error: { code, message, next } }, STATUSES[code] ?? 409);
  });
}

async function read<Input>(context: Context, schema: z.ZodType<Input>): Promise<Input> {
  return parsed(schema, await context.req.json().catch(() => undefined));
}

function tooLarge(): never {
  throw new Refusal('bad_input', 'The request is over 100 KB.', 'Put long text in a file and name the file.');
}
