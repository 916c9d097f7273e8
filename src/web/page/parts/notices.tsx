import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../../goal/refusal.ts';
import type { Loading } from '../data.ts';
import { Icon } from './icon.tsx';

/** goalseal's own sentences put commands between backticks. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

export function Problem({ error }: { error: Pick<Refusal, 'message' | 'next'> }): VNode {
  return (
    <div class="notice bad" role="alert">
      <Icon name="warning" />
      <div>
        <p class="words">
          <Prose text={error.message} />
        </p>
        <p class="quiet">
          <Prose text={error.next} />
        </p>
      </div>
    </div>
  );
}

export function Caution({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="notice warn">
      <Icon name="warning" />
      <p>{children}</p>
    </div>
  );
}

interface LoadedProps<Data> {
  from: Loading<Data>;
  /** The page's heading if it fails, where this is the whole page. */
  failure?: string;
  children(data: Data): VNode | null;
}

export function Loaded<Data>({ from, failure, children }: LoadedProps<Data>): VNode | null {
  if (from.error)
    return (
      <>
        {failure && <h1>{failure}</h1>}
        <Problem error={from.error} />
      </>
    );
  return from.data === undefined ? <p class="loading quiet">Loading…</p> : children(from.data);
}

export function Panel(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class="panel" aria-label={props.title}>
      <div class="heading">
        <h2>{props.title}</h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

/** Labelled values. One that is not there is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).map(
        ([label, value]) =>
          Boolean(value) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A box that may scroll, which a keyboard must be able to reach. */
export function Scroller({
  label,
  kind = '',
  children,
}: {
  label: string;
  kind?: string;
  children: ComponentChildren;
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it
    // biome-ignore lint/a11y/useSemanticElements: it is no form's fieldset
    <div class={`scroller ${kind}`} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
