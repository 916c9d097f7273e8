import type { Desk, Engine, Post, Server } from '../../src/operations/fleet/protocol.ts';

// The worker's half of the SDK is native code and takes a while to load, so each half loads only when it is called.
export const engine: Engine = {
  protocol: 2,
  connect: async (server: Server): Promise<Desk> => (await import('./desk.ts')).connect(server),
  serve: async (server: Server, post: Post): Promise<void> => (await import('./worker.ts')).serve(server, post),
};
