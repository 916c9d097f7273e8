import type { ChildProcess } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import { encodeDnsResponse, parseDnsQuestion } from './dns.ts';
import type { Gateway } from './gateway.ts';
import { watchListeners } from './loopback-listeners.ts';
import { type Endpoint, isLoopback } from './policy.ts';
import { SocketBinder } from './socket-binder.ts';

export const DNS_ADDRESS = '127.0.0.1';
const PROXY_ADDRESS = '127.0.0.1';
/** Each allowed host name gets one address in 127.77.0.0/24. */
const ALIAS_PREFIX = '127.77.0.';
const MAX_ALIASES = 254;

/**
 * Connects a sandbox's empty network namespace to what its policy allows. The host's loopback listeners appear at their
 * own addresses, and an allowed name resolves to a loopback alias that is relayed, so clients need no proxy support.
 */
export class NamespaceBridge {
  readonly #binder: SocketBinder;
  readonly #closed = new AbortController();
  readonly #aliases = new Map<string, Promise<string>>();
  #mirrored = new Map<string, Endpoint>();
  #dnsSocket: UdpSocket | null = null;

  constructor(
    child: ChildProcess,
    private readonly gateway: Gateway,
  ) {
    this.#binder = new SocketBinder(child);
  }

  /**
   * `addresses` are the allowed endpoints that have an IP address for a host. Returns whether every allowed destination
   * is now reachable without a proxy, which takes the capabilities to bind low ports and to add addresses.
   */
  async open(addresses: readonly Endpoint[]): Promise<boolean> {
    const listeners = watchListeners(this.#closed.signal);
    const [first] = await Promise.all([listeners.next(), this.#binder.started]);
    const [hasDns, ports] = await Promise.all([
      this.#serveDns(),
      Promise.all(addresses.map((endpoint) => this.#forward(endpoint, endpoint))),
      this.#mirror(first.value ?? []),
    ]);
    void this.#keepMirroring(listeners);
    return hasDns && !ports.includes(null);
  }

  /** Returns the port of an HTTP proxy in the namespace, or null if the binder has exited. */
  openProxy(): Promise<number | null> {
    return this.#binder.listen({ host: PROXY_ADDRESS, port: 0 }, (client) => this.gateway.serveProxyClient(client));
  }

  close(): void {
    this.#closed.abort();
    this.#dnsSocket?.close();
    this.#dnsSocket = null;
  }

  #forward(inside: Endpoint, outside: Endpoint): Promise<number | null> {
    return this.#binder.listen(inside, (client) => this.gateway.relay(client, outside));
  }

  async #keepMirroring(listeners: AsyncIterable<Endpoint[]>): Promise<void> {
    for await (const endpoints of listeners) await this.#mirror(endpoints);
  }

  /** A port that the command itself listens on stays the command's, since the bind fails. */
  async #mirror(listeners: readonly Endpoint[]): Promise<void> {
    const previous = this.#mirrored;
    const allowed = listeners.filter((endpoint) => this.gateway.policy.isAllowed(endpoint));
    this.#mirrored = new Map(allowed.map((endpoint) => [`${endpoint.host} ${endpoint.port}`, endpoint]));
    for (const [key, endpoint] of previous) if (!this.#mirrored.has(key)) this.#binder.stopListening(endpoint);
    await Promise.all(
      [...this.#mirrored].map(([key, endpoint]) => previous.has(key) || this.#forward(endpoint, endpoint)),
    );
  }

  async #serveDns(): Promise<boolean> {
    const socket = await this.#binder.bindUdp({ host: DNS_ADDRESS, port: 53 });
    this.#dnsSocket = socket;
    socket?.on('error', () => {});
    socket?.on('message', async (query, { address, port }) => {
      const question = parseDnsQuestion(query);
      if (!question || port === 0) return;
      const response = encodeDnsResponse(question, await this.#resolve(question.name));
      this.#dnsSocket?.send(response, port, address);
    });
    if (this.#closed.signal.aborted) this.close();
    return socket !== null;
  }

  /** No query is passed on, so a name cannot carry data out. */
  async #resolve(host: string): Promise<string | null> {
    if (isLoopback(host)) return '127.0.0.1';
    await this.gateway.policy.discoverRegistry(host);
    const ports = this.gateway.policy.getAllowedPorts(host);
    if (ports.length === 0 && !host.endsWith('.arpa')) this.gateway.recordBlocked(host);
    if (ports.length > 0 && !this.#aliases.has(host) && this.#aliases.size < MAX_ALIASES) {
      const alias = `${ALIAS_PREFIX}${this.#aliases.size + 1}`;
      const bindings = Promise.all(ports.map((port) => this.#forward({ host: alias, port }, { host, port })));
      this.#aliases.set(
        host,
        bindings.then(() => alias),
      );
    }
    return this.#aliases.get(host) ?? null;
  }
}
