import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { PiPayload, PiReply } from '../hooks/events.ts';
import type { Context } from './api.ts';

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;
export type Question = Without<PiPayload, 'session_id' | 'cwd'>;

const MAX_REPLY_BYTES = 16 * 1024 * 1024;

/** Puts an event to `goalseal hook pi`, and shows the person their part of the reply. */
export async function ask(context: Context, question: Question): Promise<PiReply> {
  const { cwd, hasUI, ui, sessionManager } = context;
  const payload = {
    ...question,
    session_id: sessionManager.getSessionId(),
    cwd,
    attended: hasUI,
    tokens: tokensOf(context),
  };
  const reply = await callHook(payload, context.signal).catch((error: Error): PiReply => {
    // A hook's failure must not trap the user, so it refuses nothing.
    return context.signal?.aborted ? {} : { message: `goalseal did not answer: ${error.message}` };
  });
  if (reply.status !== undefined) ui.setStatus('goalseal', reply.status || undefined);
  // Here the typed commands have no prefix.
  const message = reply.message?.replaceAll('/goalseal:', '/');
  if (message && hasUI) ui.notify(message, 'info');
  else if (message) process.stderr.write(`${message}\n`);
  const { confirm } = reply;
  const isAgreed = confirm && !question.confirmed && (await ui.confirm('goalseal', confirm.message));
  return isAgreed ? ask(context, { ...question, confirmed: confirm.code }) : reply;
}

function callHook(payload: PiPayload, signal: AbortSignal | undefined): Promise<PiReply> {
  // In pi's single-file build, the running program is not Node.
  const node = process.versions.bun ? 'node' : process.execPath;
  const args = [fileURLToPath(new URL('../goalseal.cjs', import.meta.url)), 'hook', 'pi'];
  return new Promise<string>((resolve, reject) => {
    const options = { cwd: payload.cwd, signal, maxBuffer: MAX_REPLY_BYTES, windowsHide: true };
    const child = execFile(node, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    child.stdin?.on('error', () => {}).end(JSON.stringify(payload));
  }).then((text) => JSON.parse(text || '{}'));
}

function tokensOf({ sessionManager }: Context): number {
  return sessionManager.getEntries().reduce((sum, entry) => {
    const usage = entry.usage ?? entry.message?.usage;
    return sum + (usage ? usage.input + usage.cacheWrite + usage.output : 0);
  }, 0);
}
