import { isIP } from 'node:net';

export interface Endpoint {
  host: string;
  port: number;
}

/** An endpoint that a command may connect to. A `*` in `host` matches within one DNS label. */
export interface Destination extends Endpoint {
  /** The proxy that the user configured for this destination only. */
  proxy?: URL;
}

export interface Registries {
  /** Those that the user configured. */
  configured: Destination[];
  /** The proxies that the user configured for single package managers. */
  proxies: URL[];
  /** The destination for `host`, if it is the default registry of an installed package manager. */
  findDefault(host: string): Promise<Destination | null>;
}

const MAX_PORT = 65_535;
const HTTP_PORTS = [443, 80];
/** DNS, Docker's API and Tor: through these, a connection to loopback has effects outside the machine. */
const RELAYING_PORTS = [53, 2375, 2376, 9050];

export function isLoopback(host: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1?)$/i.test(host);
}

export function parseUrl(text: string): URL | null {
  return URL.canParse(text) ? new URL(text) : null;
}

export function getEndpoint({ hostname, port, protocol }: URL): Endpoint {
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** `host:port`, or `host` alone for the ports of HTTP and HTTPS. */
export function parseDestinations(text: string): Endpoint[] {
  const [, host = text, port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(text.toLowerCase()) ?? [];
  const ports = port ? [Number(port)] : HTTP_PORTS;
  return ports.flatMap((number) => (number <= MAX_PORT ? { host, port: number } : []));
}

/** The inverse of `parseDestinations`. */
export function formatEndpoint({ host, port }: Endpoint): string {
  const name = isIP(host) === 6 ? `[${host}]` : host;
  return HTTP_PORTS.includes(port) ? name : `${name}:${port}`;
}

/** Proxy variables are often written without a scheme. Only HTTP and HTTPS proxies can be chained to. */
export function parseProxyUrl(text: string | undefined): URL | undefined {
  const url = text ? parseUrl(text.includes('://') ? text : `http://${text}`) : null;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function matchesHost(pattern: string, host: string): boolean {
  if (!pattern.includes('*')) return pattern === host;
  return new RegExp(`^${pattern.replace(/[^\w*-]/g, '\\$&').replaceAll('*', '[\\w-]+')}$`).test(host);
}

/** Decides which connections leave a sandbox, and by which route. `env` is the user's, with their proxy variables. */
export class NetworkPolicy {
  /** Loopback ports that are refused unless a destination names them. */
  readonly deniedPorts: number[];

  readonly destinations: Destination[];

  constructor(
    granted: readonly Destination[],
    private readonly env: NodeJS.ProcessEnv,
    private readonly registries?: Registries,
  ) {
    const destinations = [...granted, ...(registries?.configured ?? [])];
    this.destinations = destinations;
    const relays = Object.entries(env)
      .filter(([name]) => /^(?:(?:https?|all)_proxy|docker_host)$/i.test(name))
      .map(([, value = '']) => parseUrl(`http://${value.replace(/^\w+:\/\//, '')}`));
    const localPorts = [...relays, ...destinations.map(({ proxy }) => proxy), ...(registries?.proxies ?? [])]
      .flatMap((url) => (url ? getEndpoint(url) : []))
      .flatMap(({ host, port }) => (isLoopback(host) ? port : []));
    this.deniedPorts = [...new Set([...RELAYING_PORTS, ...localPorts])].filter(
      (port) => !destinations.some((allowed) => isLoopback(allowed.host) && allowed.port === port),
    );
  }

  /** Whether the user's environment or configuration routes any HTTP client through a proxy. */
  get hasProxy(): boolean {
    if (this.registries?.proxies.length) return true;
    return ['https_proxy', 'http_proxy', 'all_proxy'].some((name) => this.#getVariable(name));
  }

  /** Allows `host` if it is a default registry. Asking the package managers takes time, so it waits for a first use. */
  async discoverRegistry(host: string): Promise<void> {
    if (isLoopback(host) || host.endsWith('.arpa') || this.getAllowedPorts(host).length > 0) return;
    const destination = await this.registries?.findDefault(host);
    if (destination) this.destinations.push(destination);
  }

  getAllowedPorts(host: string): number[] {
    return [...new Set(this.destinations.flatMap((allowed) => (matchesHost(allowed.host, host) ? allowed.port : [])))];
  }

  isAllowed({ host, port }: Endpoint): boolean {
    return isLoopback(host) ? !this.deniedPorts.includes(port) : this.getAllowedPorts(host).includes(port);
  }

  /** `host` is written as for `parseDestinations`. */
  allowsHost(host: string): boolean {
    return parseDestinations(host).every((endpoint) => this.isAllowed(endpoint));
  }

  /** The user's proxy for an endpoint, or undefined for a direct connection. */
  getUpstreamProxy({ host, port }: Endpoint, scheme: 'http' | 'https'): URL | undefined {
    const isExempt = (entry: string): boolean =>
      entry === '*' || [host, `${host}:${port}`].some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`));
    const exemptions =
      this.#getVariable('no_proxy')
        ?.toLowerCase()
        .match(/[^\s,]+/g) ?? [];
    if (isLoopback(host) || exemptions.some(isExempt)) return undefined;
    return (
      this.destinations.find((allowed) => allowed.proxy && matchesHost(allowed.host, host))?.proxy ??
      parseProxyUrl(this.#getVariable(`${scheme}_proxy`) || this.#getVariable('all_proxy'))
    );
  }

  #getVariable(name: string): string | undefined {
    return this.env[name] || this.env[name.toUpperCase()];
  }
}
