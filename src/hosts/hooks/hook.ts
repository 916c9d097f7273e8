import { messageOf } from '../../goal/refusal.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { meet } from '../../operations/session/hooks/moments.ts';
import type { Reply, Seat, Setting } from '../../operations/session/visit.ts';
import { claude, codex, isFromCodex } from './claude.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { HOOK_EVENTS, type HookHost } from './events.ts';
import { noteFired } from './fired.ts';
import { gemini } from './gemini.ts';
import { pi } from './pi.ts';
import { fields, type Payload, type Translation, text } from './translation.ts';

const TRANSLATIONS: Record<HookHost, Translation> = { claude, codex, gemini, copilot, cursor, pi };

/** Answers one payload in its host's words. It never throws: a failure lets the host go on, and concludes nothing. */
export async function answerHook(
  called: HookHost,
  input: string,
  setting: Setting & { cwd: string },
  named = '',
): Promise<object> {
  const payload = fields(input.replace(/^\uFEFF/, ''));
  // Cursor also runs the hooks that it finds in Claude Code's settings.
  if (called !== 'cursor' && payload.cursor_version) return {};
  const host = called === 'claude' && isFromCodex(payload) ? 'codex' : called;
  const translation = TRANSLATIONS[host];
  const event = named || text(payload.hook_event_name ?? payload.event);
  const kind = HOOK_EVENTS[host].find((known) => known.event === event)?.moment;
  const visit = translation.visit(payload, setting.env);
  const seat = {
    ...setting,
    visit: { ...visit, cwd: visit.cwd || setting.cwd },
    confirmed: host === 'pi' ? text(payload.confirmed) || undefined : undefined,
  };
  const moment = kind && translation.moment(kind, payload);
  try {
    if (kind) noteFired(setting.home, host, event);
    const reply = moment ? translation.reply(await meet(seat, moment), kind, event) : {};
    return host === 'pi' ? await withPiExtras(seat, payload, reply) : reply;
  } catch (error) {
    const message = `goalseal could not answer ${event}: ${messageOf(error)} ${text(fields(error).next)}`.trim();
    const reply: Reply = { message: redactSecrets(message, setting.env), consumed: moment?.type === 'command' };
    return translation.reply(reply, kind ?? 'start', event);
  }
}

async function withPiExtras(seat: Seat, payload: Payload, reply: object): Promise<object> {
  const isForTools = payload.event === 'list_tools' || payload.event === 'call_tool';
  const answer = isForTools ? await (await import('./pi-tools.ts')).piTools(seat, payload) : reply;
  const { statusLine } = await import('../../operations/session/glance.ts');
  return { ...answer, status: statusLine(seat.home, seat.visit) };
}
