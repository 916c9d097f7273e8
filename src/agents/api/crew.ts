import { tagged } from '../../goal/markup.ts';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { isInside } from '../../workspace/paths.ts';
import type { Toolbox } from '../toolbox.ts';

export const LEAD = 'lead';
export const MAX_AGENTS = 6;
export const MAX_WRITERS = 3;
const MAX_UNREAD = 20;

export interface Order {
  task: string;
  write?: string[];
  model?: string;
}

/** An order that is within the lead's own authority, ready to be carried out. */
export interface Assignment {
  /** Real paths. None for an agent that only reads. */
  claims: string[];
  /** Gives the sub-agent's last words. */
  run(name: string, signal: AbortSignal): Promise<string>;
}

/** A turn's sub-agents: who is at work, where each may write, and everyone's mailbox. */
export class Crew {
  readonly #working = new Map<string, { claims: string[]; ended: Promise<void> }>();
  readonly #mailboxes = new Map<string, string[]>([[LEAD, []]]);
  readonly #dismissal = new AbortController();
  #wakeLead = (): void => {};
  #started = 0;

  constructor(
    private readonly assign: (order: Order) => Promise<Assignment>,
    private readonly store: Toolbox['store'],
    private readonly signal: AbortSignal,
  ) {}

  /** Where sub-agents are writing now, and so nobody else may. */
  get claims(): string[] {
    return [...this.#working.values()].flatMap(({ claims }) => claims);
  }

  async spawn(order: Order): Promise<string> {
    const { claims, run } = await this.assign(order);
    this.#admit(claims);
    const name = `agent-${++this.#started}`;
    this.#mailboxes.set(name, []);
    const ended = run(name, AbortSignal.any([this.signal, this.#dismissal.signal]))
      .then((said) => `${name} has finished. ${this.store(said || 'It said nothing.').preview}`)
      .catch((error) => `${name} did not finish: ${oneLine(messageOf(error), 500)}`)
      .then((news) => {
        this.#working.delete(name);
        this.#mailboxes.delete(name);
        this.#post(LEAD, news);
      });
    this.#working.set(name, { claims, ended });
    return name;
  }

  tell(from: string, to: string, message: string): void {
    const mailbox = to === from ? undefined : this.#mailboxes.get(to);
    if (!mailbox) {
      const others = [...this.#mailboxes.keys()].filter((name) => name !== from);
      const next = others.length > 0 ? `These are: ${listOf(others, MAX_AGENTS)}.` : 'Nobody else is.';
      throw new Refusal('not_found', `No other agent named "${oneLine(to, 40)}" is at work.`, next);
    }
    if (mailbox.length >= MAX_UNREAD) throw new Refusal('busy', `${to} has too much unread.`, 'Tell it later.');
    this.#post(to, `From ${from}: ${message}`);
  }

  takeMail(name: string): string[] {
    return this.#mailboxes.get(name)?.splice(0) ?? [];
  }

  /** The lead's mail, as soon as there is any. It is empty only when nobody is at work. */
  async awaitMail(): Promise<string[]> {
    if (this.#working.size > 0 && this.#mailboxes.get(LEAD)?.length === 0) {
      await new Promise<void>((resolve) => {
        this.#wakeLead = resolve;
      });
    }
    return this.takeMail(LEAD);
  }

  /** Stops whoever is still at work, and returns when they and their commands have ended. */
  async dismiss(): Promise<void> {
    this.#dismissal.abort();
    await Promise.all([...this.#working.values()].map(({ ended }) => ended));
  }

  #post(to: string, text: string): void {
    this.#mailboxes.get(to)?.push(tagged('message', text));
    if (to === LEAD) this.#wakeLead();
  }

  #admit(claims: string[]): void {
    const writers = [...this.#working.values()].filter((other) => other.claims.length > 0);
    const refuse = (why: string): never => {
      throw new Refusal('busy', why, 'Wait for one to finish: answer without calling a tool.');
    };
    if (this.#working.size >= MAX_AGENTS) refuse(`${MAX_AGENTS} sub-agents are at work already.`);
    if (claims.length > 0 && writers.length >= MAX_WRITERS) refuse(`${MAX_WRITERS} sub-agents are writing already.`);
    const shared = this.claims.find((held) => claims.some((path) => isInside(held, path) || isInside(path, held)));
    if (shared) refuse(`Another sub-agent is writing in ${oneLine(shared, 200)}.`);
  }
}
