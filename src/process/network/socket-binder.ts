import type { ChildProcess } from 'node:child_process';
import { Socket as UdpSocket } from 'node:dgram';
import { Socket } from 'node:net';
import type { Endpoint } from './policy.ts';

interface Binding {
  /** Null if the address could not be bound. */
  port: number | null;
  handle?: unknown;
}

/** The client of socket-binder.text.cjs: it accepts, in this process, on addresses of another network namespace. */
export class SocketBinder {
  /** Resolves once the binder accepts requests, or has exited. */
  readonly started: Promise<unknown>;
  readonly #pending = new Map<string, (binding: Binding) => void>();
  readonly #connectionHandlers = new Map<string, (client: Socket) => void>();

  constructor(private readonly child: ChildProcess) {
    this.started = new Promise((resolve) => this.#pending.set('start', resolve));
    child.on('message', (message, handle) => this.#receive(Object(message), handle));
    child.once('disconnect', () => {
      for (const resolve of this.#pending.values()) resolve({ port: null });
    });
  }

  /** Returns the bound port, or null if the address is in use or privileged. */
  async listen(endpoint: Endpoint, onConnection: (client: Socket) => void): Promise<number | null> {
    this.#connectionHandlers.set(getId('tcp', endpoint), onConnection);
    return (await this.#bind('tcp', endpoint)).port;
  }

  stopListening(endpoint: Endpoint): void {
    this.#connectionHandlers.delete(getId('tcp', endpoint));
    this.child.send({ type: 'close', id: getId('tcp', endpoint) }, () => {});
  }

  async bindUdp(endpoint: Endpoint): Promise<UdpSocket | null> {
    const { handle } = await this.#bind('udp', endpoint);
    return handle instanceof UdpSocket ? handle : null;
  }

  #bind(type: 'tcp' | 'udp', endpoint: Endpoint): Promise<Binding> {
    const id = getId(type, endpoint);
    return new Promise((resolve) => {
      this.#pending.set(id, resolve);
      this.child.send({ type, id, ...endpoint }, (error) => error && resolve({ port: null }));
    });
  }

  #receive({ type, id, port }: { type: string; id: string; port: unknown }, handle: unknown): void {
    if (type === 'bound') {
      this.#pending.get(id)?.({ port: typeof port === 'number' ? port : null, handle });
      this.#pending.delete(id);
    } else if (handle instanceof Socket) {
      const onConnection = this.#connectionHandlers.get(id);
      if (onConnection) onConnection(handle);
      else handle.destroy();
    }
  }
}

function getId(type: string, { host, port }: Endpoint): string {
  return `${type} ${host} ${port}`;
}
