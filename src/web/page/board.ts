import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { asRefusal, Refusal } from '../../goal/refusal.ts';
import type { BoardCard } from '../../operations/dashboard/board.ts';
import type { LiveLine } from '../live.ts';
import { LOST_CONTACT, request } from './http.ts';
import { parse } from './parse.ts';

const RETRY_MS = 2000;
const GLANCE_MS = 30_000;

export interface LiveBoard {
  /** Null until the first news. */
  cards: Map<string, BoardCard> | null;
  /** The project that the dashboard was started in. */
  here: { id: string; root: string } | null;
  /** Why the cards are no longer kept up to date. */
  error: Refusal | null;
}

export function useBoard(): LiveBoard {
  const [board, setBoard] = useState<LiveBoard>({ cards: null, here: null, error: null });
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => document.addEventListener('visibilitychange', () => setHidden(document.hidden)), []);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const listen = async (): Promise<void> => {
      const cards = new Map<string, BoardCard>();
      const glance = new AbortController();
      try {
        for await (const line of lines(AbortSignal.any([stop.signal, glance.signal]))) {
          if ('error' in line) throw new Refusal('unavailable', line.error.message, line.error.next);
          for (const card of line.changed) cards.set(card.ref, card);
          for (const ref of line.removed) cards.delete(ref);
          setBoard((old) => ({ cards: new Map(cards), here: line.here ?? old.here, error: null }));
          // A browser allows six connections to a server, so a tab that is out of view holds none.
          if (isHidden) break;
        }
      } catch (error) {
        if (stop.signal.aborted) return;
        setBoard((old) => ({ ...old, error: asRefusal(error) }));
      }
      glance.abort();
      setTimeout(listen, isHidden ? GLANCE_MS : RETRY_MS);
    };
    listen();
    return (): void => stop.abort();
  }, [isHidden]);
  return board;
}

// Not EventSource, which cannot send the secret in a header.
async function* lines(signal: AbortSignal): AsyncGenerator<LiveLine> {
  const reader = (await request('/api/live', { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ; ) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw LOST_CONTACT;
    const whole = (rest + chunk.value).split('\n');
    rest = whole.pop() ?? '';
    for (const line of whole) yield parse(line);
  }
}
