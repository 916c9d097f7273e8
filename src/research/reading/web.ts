import { messageOf } from '../../goal/refusal.ts';
import { isWebAddress, oneLine } from '../../goal/text.ts';
import { decode } from '../../sources/decode.ts';
import { canonical } from '../../sources/web/address.ts';
import { fetchWeb } from '../../sources/web/fetch.ts';
import { type Hit, searchWeb } from '../../sources/web/search.ts';
import type { Source } from '../records/record.ts';
import type { Run } from '../run.ts';
import { dayOf, htmlContent, plainContent } from './document.ts';
import type { Library } from './library.ts';

const TIMEOUT_MS = 15_000;
const MAX_PAGE_BYTES = 2 * 1024 * 1024;
const MOST_PAGES = 120;

/** What the person agreed to for one run. */
export interface WebAccess {
  /** Private hosts that may be read too, as `host` or `host:port`. */
  allow: string[];
}

export interface Page {
  source: Source;
  links: string[];
}

export function canSearch(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.SEARXNG_URL || env.BRAVE_API_KEY);
}

export function withoutFragment(address: string): string {
  return new URL(address).href.replace(/#.*/, '');
}

/** The web, for a run that may use it. What fails is noted as a limit, and the run goes on. */
export class Web {
  readonly #pages = new Map<string, Promise<Page | null>>();

  constructor(
    readonly access: WebAccess,
    private readonly library: Library,
    private readonly run: Run,
  ) {}

  /** Not yet screened. */
  async search(query: string): Promise<Hit[]> {
    const { env } = this.library.setting;
    const work = `Search the web for: ${query}`;
    if (!canSearch(env) || !this.run.mayBegin(work)) return [];
    try {
      const { hits, problems } = await searchWeb(query, { env, timeoutMs: TIMEOUT_MS, signal: this.run.signal });
      for (const problem of problems) this.library.note(`Web search: ${problem}.`);
      return hits;
    } catch (error) {
      if (this.run.mayBegin(work)) this.library.note(`Web search failed: ${messageOf(error)}.`);
      return [];
    }
  }

  /** `isSigned` is only for an address that the person gave. `time` is what a search said of its date. */
  read(address: string, options: { isSigned?: boolean; time?: string | null } = {}): Promise<Page | null> {
    const key = isWebAddress(address) && canonical(withoutFragment(address));
    if (!key || (this.#pages.size >= MOST_PAGES && !this.#pages.has(key))) {
      this.library.note(key ? `No more than ${MOST_PAGES} pages are read in a run.` : 'An address was not http(s).');
      return Promise.resolve(null);
    }
    const page = this.#pages.get(key) ?? this.#fetch(withoutFragment(address), options);
    this.#pages.set(key, page);
    return page;
  }

  async #fetch(
    address: string,
    { isSigned, time }: { isSigned?: boolean; time?: string | null },
  ): Promise<Page | null> {
    const { library, run } = this;
    const work = `Read a page of ${new URL(address).host}`;
    if (!run.mayBegin(work)) return null;
    try {
      const request = { ...this.access, isSigned, timeoutMs: TIMEOUT_MS, maxBytes: MAX_PAGE_BYTES, signal: run.signal };
      const { url, type, body, charset, isCut } = await fetchWeb(address, request);
      if (!/^text\/|html|json|xml|yaml|^$/.test(type)) throw new Error('it is not text');
      if (isCut) library.note(`Only the first 2 MiB of ${url} were read.`);
      const text = decode(body, charset);
      const { links, ...content } = /html/.test(type) ? htmlContent(text) : plainContent(text);
      // The place is where the redirects ended, or a link through a trusted host would borrow its standing.
      const source = library.add({ kind: 'web', place: url, ...content, date: content.date ?? dayOf(time) });
      const whole = links.flatMap((link) => (URL.canParse(link, url) ? new URL(link, url).href : []));
      return { source, links: [...new Set(whole.filter(isWebAddress).map(withoutFragment))] };
    } catch (error) {
      if (run.mayBegin(work)) library.note(`${oneLine(address, 200)} was not read: ${messageOf(error)}.`);
      return null;
    }
  }
}
