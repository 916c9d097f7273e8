import type { VNode } from 'preact';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';

const PATHS = {
  check: 'm3.25 8.5 3 3 6.5-7',
  cross: 'm4 4 8 8m0-8-8 8',
  dash: 'M4.5 8h7',
  question: 'M5.5 5.75a2.5 2.5 0 1 1 3.75 2.2C8.5 8.4 8 8.8 8 9.75M8 12.5v.01',
  warning: 'M8 2.25 14.25 13.25H1.75ZM8 6.75v2.5M8 11.25v.01',
  seal: `${RING}M5.25 8.25l2 2 3.5-4`,
  dot: 'M8 5.75a2.25 2.25 0 1 0 0 4.5a2.25 2.25 0 0 0 0-4.5M8 7.25a.75 .75 0 1 0 .01 0',
  play: 'M5 3.25v9.5L12.5 8Z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  stop: 'M4 4h8v8H4Z',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  person: 'M8 2.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5M3 13.5c.5-2.3 2.4-3.5 5-3.5s4.5 1.2 5 3.5',
  pen: 'm3 13 .75-3L11 2.75 13.25 5 6 12.25Z',
  ring: RING,
  lock: 'M3.75 7.25h8.5v6h-8.5ZM5.5 7.25v-2a2.5 2.5 0 0 1 5 0v2',
  up: 'M8 13V3.5M4 7.25l4-4 4 4',
  down: 'M8 3v9.5M4 8.75l4 4 4-4',
};

export type IconName = keyof typeof PATHS;

/** Always beside words that say the same. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
