import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer, isIP } from 'node:net';
import { hostname } from 'node:os';
import type { Writable } from 'node:stream';
import { quoted } from '../quote.ts';
import type { NetworkLimits, Sandbox } from '../sandbox.ts';
import type { Gateway } from './gateway.ts';
import { DNS_ADDRESS, NamespaceBridge } from './namespace-bridge.ts';
import { isLoopback } from './policy.ts';
import { getProxyVariables } from './proxy-variables.ts';
import socketBinderSource from './socket-binder.text.cjs';

/** How to start one sandboxed command whose connections go through a gateway. */
export interface NetworkSetup {
  limits: NetworkLimits;
  /** A shell script that runs its arguments. */
  launcher: string;
  env: NodeJS.ProcessEnv;
  /** Content to show at these paths. */
  files: Record<string, string>;
  /** File descriptors from 3 up. */
  descriptors: ('ipc' | 'pipe')[];
  attach?(child: ChildProcess): void;
  close?(): void;
}

export function setUpFilteredNetwork(
  sandbox: Sandbox,
  gateway: Gateway,
  env: NodeJS.ProcessEnv,
): Promise<NetworkSetup> {
  return sandbox.canMount ? setUpNamespace(sandbox, gateway, env) : setUpProxy(gateway, env);
}

/** sandbox-exec shares the host's loopback interface, so only a proxy is needed. */
async function setUpProxy(gateway: Gateway, env: NodeJS.ProcessEnv): Promise<NetworkSetup> {
  const server = createServer((client) => gateway.serveProxyClient(client)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    limits: { offline: true, deniedPorts: gateway.policy.deniedPorts },
    launcher: 'exec "$@"',
    env: {
      ...getProxyVariables(port, env),
      // The profile's "localhost" does not match the IPv4-mapped address that a dual-stack JVM connects to.
      JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ''} -Djava.net.preferIPv4Stack=true`.trim(),
    },
    files: {},
    descriptors: [],
    close: (): void => void server.close(),
  };
}

/** PATH is not searched, since the project may be on it. */
function findSystemProgram(name: string): string | undefined {
  const directories = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/run/current-system/sw/bin'];
  return directories.map((directory) => `${directory}/${name}`).find((path) => existsSync(path));
}

/** A name that /etc/hosts maps to another machine must reach the sandbox's DNS server, to be relayed or reported. */
function getResolverFiles(): Record<string, string> {
  const files: Record<string, string> = {};
  if (existsSync('/etc/resolv.conf')) files['/etc/resolv.conf'] = `nameserver ${DNS_ADDRESS}\n`;
  if (existsSync('/etc/hosts')) {
    const lines = readFileSync('/etc/hosts', 'utf8').split('\n');
    const local = lines.filter((line) => isLoopback(line.trim().split(/\s/, 1)[0] ?? ''));
    files['/etc/hosts'] = [...local, `127.0.0.1 ${hostname()}`, ''].join('\n');
  }
  return files;
}

async function setUpNamespace(sandbox: Sandbox, gateway: Gateway, env: NodeJS.ProcessEnv): Promise<NetworkSetup> {
  const { policy } = gateway;
  // The command must not inherit capabilities: a bubblewrap that it starts would refuse to run.
  const setpriv = sandbox.canAddCapabilities ? findSystemProgram('setpriv') : undefined;
  const literals = policy.destinations.filter(({ host }) => isIP(host) && !isLoopback(host));
  const addresses = [...new Map(literals.map(({ host, port }) => [`${host} ${port}`, { host, port }])).values()];
  const ip = setpriv && addresses.length > 0 ? findSystemProgram('ip') : undefined;
  const libraryPath = process.env.LD_LIBRARY_PATH ? [`LD_LIBRARY_PATH=${process.env.LD_LIBRARY_PATH}`] : [];
  const binder = [
    '/usr/bin/env',
    '-i',
    'NODE_CHANNEL_FD=3',
    ...libraryPath,
    process.execPath,
    '-e',
    socketBinderSource,
  ];
  const launcher = [
    'unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE',
    ...(ip ? addresses.map(({ host }) => `${quoted([ip, 'address', 'add', host, 'dev', 'lo'])} 2>/dev/null`) : []),
    `(cd / && exec ${quoted(binder)} </dev/null >/dev/null 4<&- &)`,
    'exec 3>&-',
    // Descriptor 4 delivers one line of shell code, once the sockets are bound.
    'read -r goalseal_setup <&4 && eval "$goalseal_setup" || exit 126',
    `exec ${setpriv ? `${setpriv} --inh-caps=-all --ambient-caps=-all ` : ''}"$@" 4<&-`,
  ].join('\n');

  let bridge: NamespaceBridge | undefined;
  const getSetupLine = async (opened: NamespaceBridge, child: ChildProcess): Promise<string> => {
    const isTransparent = await opened.open(addresses);
    // Proxy variables change how HTTP libraries and their mocks behave, so they are set only where they are needed.
    const needsProxy = !isTransparent || policy.hasProxy;
    if (!needsProxy && child.connected) return ':';
    const port = await opened.openProxy();
    if (port === null) return `echo "goalseal could not set up the sandbox's network" >&2; false`;
    const assignments = Object.entries(getProxyVariables(port, env)).map(([name, value]) => `${name}=${value}`);
    return `export ${quoted(assignments).replaceAll('\n', ' ')}`;
  };
  return {
    limits: { offline: true, capabilities: setpriv ? ['CAP_NET_BIND_SERVICE', ...(ip ? ['CAP_NET_ADMIN'] : [])] : [] },
    launcher,
    env: {},
    files: getResolverFiles(),
    descriptors: ['ipc', 'pipe'],
    attach(child: ChildProcess): void {
      bridge = new NamespaceBridge(child, gateway);
      const setupPipe = (child.stdio[4] as Writable).on('error', () => {});
      void getSetupLine(bridge, child).then((line) => setupPipe.end(`${line}\n`));
    },
    close: (): void => bridge?.close(),
  };
}
