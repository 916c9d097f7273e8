import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { asRefusal, type Refusal } from '../../goal/refusal.ts';
import { Frame } from './app.tsx';
import { redeem } from './http.ts';
import { Problem } from './parts/notices.tsx';

/** What shows until the page holds the secret. */
export function Lock({ refusal, onOpen }: { refusal?: Refusal; onOpen(): void }): VNode {
  const [error, setError] = useState(refusal);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), [error]);
  const submit = (event: Event): void => {
    event.preventDefault();
    redeem({ code: field.current?.value.trim() ?? '' }).then(onOpen, (error) => setError(asRefusal(error)));
  };
  return (
    <Frame>
      <form class="empty" onSubmit={submit}>
        <h1>
          <label for="code">Type the code from your terminal</label>
        </h1>
        <p class="quiet">
          It keeps agents from answering for you. Press Enter where <code>goalseal ui</code> runs for a new code or
          link.
        </p>
        <p class="line">
          <input id="code" ref={field} required inputMode="numeric" autoComplete="off" size={8} />
          <button type="submit" class="primary">
            Open
          </button>
        </p>
        {error && <Problem error={error} />}
      </form>
    </Frame>
  );
}
