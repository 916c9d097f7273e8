import { readFileSync } from 'node:fs';
import { Client, Connection, type TLSConfig } from '@temporalio/client';
import type { Server } from '../../src/operations/fleet/protocol.ts';

/** The variables are those of Temporal's own command line. */
export function optionsOf({ address, env }: Server): { address: string; apiKey?: string; tls?: TLSConfig } {
  const file = (path?: string): Buffer | undefined => (path ? readFileSync(path) : undefined);
  const [crt, key] = [file(env.TEMPORAL_TLS_CLIENT_CERT_PATH), file(env.TEMPORAL_TLS_CLIENT_KEY_PATH)];
  const serverRootCACertificate = file(env.TEMPORAL_TLS_SERVER_CA_CERT_PATH);
  const apiKey = env.TEMPORAL_API_KEY || undefined;
  const isSecure = env.TEMPORAL_TLS === 'true' || apiKey || crt || serverRootCACertificate;
  return {
    address,
    apiKey,
    tls: isSecure ? { serverRootCACertificate, clientCertPair: crt && key && { crt, key } } : undefined,
  };
}

export async function clientOf(server: Server): Promise<Client> {
  const connection = await Connection.connect(optionsOf(server));
  return new Client({ connection, namespace: server.env.TEMPORAL_NAMESPACE || 'default' });
}
