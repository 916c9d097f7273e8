/** What a user can type after `/goal`. */
export type Control =
  | { verb: 'status' | 'help' | 'pause' | 'stop' | 'clear'; argument?: undefined }
  /** `argument`: the goal to resume, or the code that shows a person has read what they agree to. */
  | { verb: 'resume' | 'sign' | 'approve'; argument?: string }
  | { verb: 'reject'; reason: string }
  | { verb: 'create'; objective: string }
  | { verb: 'set'; slug?: string };

const ALONE: Record<string, 'status' | 'help' | 'pause' | 'stop' | 'clear'> = {
  '': 'status',
  status: 'status',
  list: 'status',
  help: 'help',
  pause: 'pause',
  stop: 'stop',
  clear: 'clear',
  cancel: 'clear',
};

/** The command and its arguments, if a prompt is one of goalseal's. `bare` is false where `/goal` is the host's own. */
export function typedCommand(prompt: string, bare: boolean): { name: string; args: string } | null {
  const [, prefix, name, args = ''] = prompt.match(/^\s*[/$](goalseal[:-])?(goal|set-goal)(?:\s+(.*))?$/s) ?? [];
  return name && (prefix || bare || name !== 'goal') ? { name, args } : null;
}

export function controlOf(name: string, args: string): Control {
  const text = args.trim();
  const [first = '', ...rest] = text.split(/\s+/);
  const word = first
    .slice(0, 40)
    .toLowerCase()
    .replace(/^-+|[.!]+$/g, '');
  if (name === 'set-goal') return word === 'clear' ? { verb: 'clear' } : { verb: 'set', slug: first || undefined };
  const alone = Object.hasOwn(ALONE, word) ? ALONE[word] : undefined;
  // "pause now" is a pause, and "stop the server from crashing" is an objective.
  if (alone && /^(?:now|please|it|(?:the |this )?goal)?[.!]*$/i.test(rest.join(' '))) return { verb: alone };
  if ((word === 'resume' || word === 'sign' || word === 'approve') && rest.length <= 1)
    return { verb: word, argument: rest[0] };
  if (/^reject:?$/.test(word) && (rest.length === 0 || word.endsWith(':')))
    return { verb: 'reject', reason: rest.join(' ') };
  return { verb: 'create', objective: text };
}
