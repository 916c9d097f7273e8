import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

type Route = string | Buffer | ((response: ServerResponse, request: IncomingMessage) => unknown);

/** A web server on loopback that ends with the test. `routes` may be changed while it runs. */
export async function web(routes: Record<string, Route> = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url?.split('?')[0] ?? ''];
    if (typeof route === 'function') route(response, request);
    else response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html' }).end(route);
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, routes, requests };
}

export function redirectTo(location: string): Route {
  return (response) => response.writeHead(302, { location }).end();
}
