const TIMEOUT_MS = 30_000;

/** Posts to an address that a person gave, and to no other that it redirects to. A failure names only the host. */
export async function postJson(address: string, body: string, headers: Record<string, string> = {}): Promise<string> {
  const { host } = new URL(address);
  const response = await fetch(address, {
    method: 'POST',
    body,
    headers: { ...headers, 'content-type': 'application/json' },
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(`${host} could not be reached (${error.cause?.code ?? error.name})`);
  });
  const answer = await response.text();
  if (response.ok) return answer;
  throw new Error(`${host} answered with HTTP status ${response.status}`);
}
