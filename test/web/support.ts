import { onTestFinished } from 'vitest';
import { Board } from '../../src/operations/dashboard/board.ts';
import { serve } from '../../src/web/server.ts';
import type { Scratch } from '../support/scratch.ts';

export function boardOf({ root, env }: Scratch, more: NodeJS.ProcessEnv = {}) {
  return new Board({ cwd: root, env: { ...env, ...more }, channel: 'web' });
}

/** The server in this process, and a client that has redeemed its link. */
export async function dashboardOf(scratch: Scratch) {
  const board = boardOf(scratch);
  const dashboard = await serve(board, 0);
  onTestFinished(dashboard.close);
  const { origin, hash } = new URL(dashboard.newLink());
  const ticket = hash.replace('#ticket=', '');
  const headers = { origin, authorization: '' };
  const post = async (path: string, body: unknown = {}, more = {}) => {
    const init = { method: 'POST', body: JSON.stringify(body), headers: { ...headers, ...more } };
    const response = await fetch(origin + path, init);
    return { ...(await response.json()), http: response.status };
  };
  const { secret } = await post('/session', { ticket });
  headers.authorization = `Bearer ${secret}`;
  const ref = `${board.here.id}/goal`;
  return {
    origin,
    ticket,
    secret,
    post,
    newLink: dashboard.newLink,
    newCode: dashboard.newCode,
    show: (name: string, input = {}) => post(`/api/show/${name}?ref=${ref}`, input),
    answer: (name: string, input = {}) => post(`/api/answer/${name}?ref=${ref}`, input),
    agree: ({ digest }: { digest: string }) => post(`/api/questions/${digest}/agree`),
  };
}
