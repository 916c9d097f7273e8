import { asRefusal, Refusal } from '../../goal/refusal.ts';
import { parse } from './parse.ts';

const RELOAD_KEY = 'ticket';
const TAB_WAIT_MS = 500;

export const LOST_CONTACT = new Refusal(
  'unavailable',
  'The dashboard does not answer.',
  'If `goalseal ui` has ended, start it again. Runs go on without it.',
);

const tabs = new BroadcastChannel('goalseal');
let secret = '';

export async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(path, { ...init, headers: { authorization: `Bearer ${secret}` } }).catch(() => {
    throw LOST_CONTACT;
  });
  if (response.ok) return response;
  const { code, message, next } = parse<{ error: Refusal }>(await response.text()).error;
  throw new Refusal(code, message, next);
}

export async function post<Data>(path: string, body: object = {}): Promise<Data> {
  return parse(await (await request(path, { method: 'POST', body: JSON.stringify(body) })).text());
}

/**
 * Gets the secret with the link's ticket, or with the one left by a reload, or from another tab. It is never stored.
 * It throws if a link was no good, and otherwise says whether the page is open.
 */
export async function unlock(): Promise<boolean> {
  const linked = location.hash.match(/^#ticket=(.+)/)?.[1];
  const ticket = linked ?? sessionStorage.getItem(RELOAD_KEY);
  sessionStorage.removeItem(RELOAD_KEY);
  if (linked) history.replaceState(null, '', '#/');
  const refusal = ticket && (await redeem({ ticket }).catch(asRefusal));
  if (!secret) hold(await fromAnotherTab());
  if (!secret && linked) throw refusal;
  return secret !== '';
}

export async function redeem(key: { ticket: string } | { code: string }): Promise<void> {
  hold((await post<{ secret: string }>('/session', key)).secret);
}

function hold(given: string): void {
  if (!given) return;
  secret = given;
  tabs.onmessage = ({ data }): void => {
    if (data === null) tabs.postMessage(secret);
  };
  addEventListener('beforeunload', leaveTicket);
}

function fromAnotherTab(): Promise<string> {
  return new Promise((resolve) => {
    tabs.onmessage = ({ data }): void => data && resolve(data);
    tabs.postMessage(null);
    setTimeout(resolve, TAB_WAIT_MS, '');
  });
}

function leaveTicket(): void {
  const ticket = crypto.randomUUID();
  sessionStorage.setItem(RELOAD_KEY, ticket);
  request('/api/reload', { method: 'POST', body: JSON.stringify({ ticket }), keepalive: true }).catch(() => {});
}
