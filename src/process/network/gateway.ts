import http, { type ClientRequest, type IncomingMessage, type RequestOptions, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { unescape as decodePercent } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { type Endpoint, formatEndpoint, getEndpoint, type NetworkPolicy, parseUrl } from './policy.ts';

const MAX_BLOCKED_HOSTS = 20;
const HOST_PATTERN = /^(?:[\w-][\w.-]{0,252}|\[[\da-f:]+\])(?::\d+)?$/;

/** Makes the connections that a policy allows, from outside the sandbox, and records those that it refuses. */
export class Gateway {
  /** As `formatEndpoint` writes them. */
  readonly blockedHosts = new Set<string>();
  readonly #streams = new Set<Duplex | ClientRequest>();
  #proxyServer: http.Server | undefined;

  constructor(readonly policy: NetworkPolicy) {}

  recordBlocked(host: string): void {
    if (this.blockedHosts.size < MAX_BLOCKED_HOSTS && HOST_PATTERN.test(host)) this.blockedHosts.add(host);
  }

  /** Serves `client` as an HTTP proxy. */
  serveProxyClient(client: Socket): void {
    this.#proxyServer ??= http
      .createServer({ requestTimeout: 0 }, (request, response) => this.#forwardRequest(request, response))
      .on('connect', (request, socket, head) => this.#openTunnel(request, socket, head));
    this.#proxyServer.emit('connection', this.#track(client));
    client.resume();
  }

  /** Relays bytes between `client` and an endpoint that the caller has checked against the policy. */
  relay(client: Duplex, endpoint: Endpoint, onConnect?: () => void): void {
    this.#track(client).allowHalfOpen = true;
    const join = (server: Socket): void => {
      onConnect?.();
      server.allowHalfOpen = true;
      server.on('error', () => client.destroy());
      client.on('close', () => server.destroySoon());
      client.pipe(server).pipe(client);
    };
    const proxy = this.policy.getUpstreamProxy(endpoint, endpoint.port === 80 ? 'http' : 'https');
    if (!proxy) {
      const server = this.#track(connect({ ...endpoint, noDelay: true, autoSelectFamily: true }));
      server.once('connect', () => join(server)).once('error', () => client.destroy());
      return;
    }
    const authority = `${endpoint.host.includes(':') ? `[${endpoint.host}]` : endpoint.host}:${endpoint.port}`;
    this.#requestFromProxy(proxy, { method: 'CONNECT', path: authority, headers: { host: authority } })
      .on('error', () => client.destroy())
      .on('connect', ({ statusCode }, server, head) => {
        this.#track(server).unshift(head);
        if (statusCode === 200) join(server);
        else client.destroy();
      })
      .end();
  }

  close(): void {
    for (const stream of this.#streams) stream.destroy();
  }

  #track<Stream extends Duplex | ClientRequest>(stream: Stream): Stream {
    this.#streams.add(stream);
    // A reset by either peer is the command's error to report.
    stream.on('error', () => {});
    stream.once('close', () => this.#streams.delete(stream));
    return stream;
  }

  /** The body of a 403 response, or null if the endpoint is allowed. */
  #getDenial(endpoint: Endpoint): string | null {
    if (this.policy.isAllowed(endpoint)) return null;
    this.recordBlocked(formatEndpoint(endpoint));
    return `goalseal's sandbox blocked the connection to ${formatEndpoint(endpoint)}.\n`;
  }

  async #openTunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const url = parseUrl(`https://${request.url}`);
    if (url) await this.policy.discoverRegistry(url.hostname);
    if (client.destroyed) return;
    const denial = url && this.#getDenial(getEndpoint(url));
    if (!url || denial) {
      client.end(`HTTP/1.1 ${url ? '403 Forbidden' : '400 Bad Request'}\r\nConnection: close\r\n\r\n${denial ?? ''}`);
      return;
    }
    client.unshift(head);
    this.relay(client, getEndpoint(url), () => client.write('HTTP/1.1 200 Connection Established\r\n\r\n'));
  }

  #forwardRequest(request: IncomingMessage, response: ServerResponse): void {
    const url = parseUrl(request.url ?? '');
    if (!url || !/^https?:$/.test(url.protocol)) return void response.writeHead(400).end();
    const endpoint = getEndpoint(url);
    const denial = this.#getDenial(endpoint);
    if (denial) return void response.writeHead(403, { 'content-type': 'text/plain' }).end(denial);

    const { 'proxy-authorization': _, 'proxy-connection': __, ...headers } = request.headers;
    const options = { method: request.method, headers: { ...headers, host: url.host } };
    const proxy = this.policy.getUpstreamProxy(endpoint, url.protocol === 'https:' ? 'https' : 'http');
    const outgoing = proxy
      ? this.#requestFromProxy(proxy, { ...options, path: url.href })
      : this.#sendRequest(url, { ...options, path: url.pathname + url.search });
    outgoing.on('error', () => response.destroy());
    outgoing.on('response', (incoming) => {
      const { statusCode = 0, rawHeaders } = incoming;
      // The parser accepts a status below 100, and writeHead throws on it.
      response.writeHead(statusCode < 100 ? 502 : statusCode, rawHeaders);
      incoming.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => outgoing.destroy());
    request.pipe(outgoing);
  }

  /** The proxy's credentials are added here, so the command never has them. */
  #requestFromProxy(proxy: URL, options: RequestOptions): ClientRequest {
    const credentials = Buffer.from(decodePercent(`${proxy.username}:${proxy.password}`)).toString('base64');
    const authorization = proxy.username ? { 'proxy-authorization': `Basic ${credentials}` } : {};
    return this.#sendRequest(proxy, { ...options, headers: { ...options.headers, ...authorization } });
  }

  #sendRequest(server: URL, options: RequestOptions): ClientRequest {
    const { request } = server.protocol === 'https:' ? process.getBuiltinModule('node:https') : http;
    return this.#track(request({ ...options, ...getEndpoint(server), agent: false }));
  }
}
