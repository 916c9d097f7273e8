import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { asRefusal, type Refusal } from '../../../goal/refusal.ts';
import type { Answers } from '../../answers.ts';
import type { InputOf } from '../../handler.ts';
import type { Reply } from '../../questions.ts';
import { post } from '../http.ts';
import { Icon } from '../parts/icon.tsx';
import { Problem } from '../parts/notices.tsx';
import { QuestionDialog } from './question.tsx';

/** How long an outcome shows before it could be out of date. A refusal stays. */
const DONE_MS = 8000;

interface Answerer {
  answer<Name extends keyof Answers>(name: Name, input: InputOf<Answers[Name]>): void;
  isBusy: boolean;
  /** Counts replies. An undo changes files and adds no event, so what shows files reads again on this. */
  answered: number;
}

const Context = createContext<Answerer>({ answer: () => {}, isBusy: true, answered: 0 });

export const useAnswerer = (): Answerer => useContext(Context);

/** Sends the answers of the buttons inside it, and shows what comes back: a question, an outcome or a refusal. */
export function Answering({ goalRef, children }: { goalRef: string; children: ComponentChildren }): VNode {
  const [reply, setReply] = useState<Reply | { error: Refusal } | null>(null);
  const [isBusy, setBusy] = useState(false);
  const [answered, setAnswered] = useState(0);
  const send = async (path: string, body?: object): Promise<void> => {
    setBusy(true);
    setReply(await post<Reply>(path, body).catch((error) => ({ error: asRefusal(error) })));
    setBusy(false);
    setAnswered((count) => count + 1);
  };
  const answer: Answerer['answer'] = (name, input) => {
    setReply(null);
    send(`/api/answer/${name}?${new URLSearchParams({ ref: goalRef })}`, input as object);
  };
  const decline = (digest: string): void => {
    setReply(null);
    // One that is never answered lapses by itself.
    post(`/api/questions/${digest}/decline`).catch(() => {});
  };
  useEffect(() => {
    const timer = reply && 'done' in reply ? setTimeout(setReply, DONE_MS, null) : undefined;
    return (): void => clearTimeout(timer);
  }, [reply]);
  const outcome = reply && !('question' in reply) && reply;
  return (
    <Context.Provider value={{ answer, isBusy, answered }}>
      {children}
      {reply && 'question' in reply && (
        <QuestionDialog
          {...reply}
          isBusy={isBusy}
          onAgree={(): void => void send(`/api/questions/${reply.digest}/agree`)}
          onDecline={(): void => decline(reply.digest)}
        />
      )}
      <div class="toast" role="status">
        {outcome &&
          ('error' in outcome ? <Problem error={outcome.error} /> : <p class="notice words">{outcome.done}</p>)}
        {outcome && (
          <button type="button" class="bare" aria-label="Dismiss" onClick={(): void => setReply(null)}>
            <Icon name="cross" />
          </button>
        )}
      </div>
    </Context.Provider>
  );
}

type ButtonProps<Name extends keyof Answers> = {
  name: Name;
  input: InputOf<Answers[Name]>;
  kind?: string;
  children: ComponentChildren;
};

export function AnswerButton<Name extends keyof Answers>({ name, input, kind, children }: ButtonProps<Name>): VNode {
  const { answer, isBusy } = useAnswerer();
  // A stop always wins. And a button that is truly disabled would lose the keyboard's focus.
  const isOff = isBusy && name !== 'stop';
  return (
    <button type="button" class={kind} aria-disabled={isOff} onClick={(): unknown => isOff || answer(name, input)}>
      {children}
    </button>
  );
}
