import * as z from 'zod';
import { messageOf } from '../../goal/refusal.ts';
import { isWebAddress, listOf } from '../../goal/text.ts';
import { readable } from '../../guard/html.ts';
import { fetchWeb, type WebRequest } from './fetch.ts';

const BRAVE_URL = 'https://api.search.brave.com/res/v1/web/search';

export interface Hit {
  url: string;
  title: string;
  text: string;
  time?: string | null;
}

export interface SearchRequest extends Pick<WebRequest, 'timeoutMs' | 'signal'> {
  env: NodeJS.ProcessEnv;
}

export interface SearchResults {
  hits: Hit[];
  problems: string[];
}

const words = z.string().nullish();
const address = z.string().refine(isWebAddress);
const list = z.array(z.unknown());

const searxngAnswer = z.object({ results: list, unresponsive_engines: list.default([]) });
const searxngHit = z
  .object({ url: address, title: words, content: words, publishedDate: words })
  .transform(({ url, title, content, publishedDate }) => ({
    url,
    title: title ?? '',
    text: content ?? '',
    time: publishedDate,
  }));

// Brave leaves `web` out when nothing was found, and marks up its snippets.
const braveAnswer = z.object({ type: z.literal('search'), web: z.object({ results: list }).optional() });
const braveHit = z
  .object({ url: address, title: words, description: words, page_age: words })
  .transform(({ url, title, description, page_age }) => ({
    url,
    title: title ?? '',
    text: readable(description ?? '').text,
    time: page_age,
  }));

/** The first page of results from the search service that the environment names. The hits are not yet screened. */
export async function searchWeb(query: string, { env, timeoutMs, signal }: SearchRequest): Promise<SearchResults> {
  if (env.SEARXNG_URL) {
    const url = endpoint('SEARXNG_URL', env.SEARXNG_URL, { q: query, format: 'json' });
    url.pathname = url.pathname.replace(/(?:\/search)?\/?$/, '/search');
    const answer = await ask(
      url,
      searxngAnswer,
      { timeoutMs, signal },
      'check SEARXNG_URL, and that its `formats` list json',
    );
    const results = hitsAmong(answer.results, searxngHit);
    const silent = answer.unresponsive_engines.map((engine) => String([engine].flat()[0]));
    if (silent.length > 0) results.problems.push(`some search engines did not answer: ${listOf(silent)}`);
    return results;
  }
  if (!env.BRAVE_API_KEY) throw new Error('no search service is set up; set SEARXNG_URL or BRAVE_API_KEY');
  const url = endpoint('BRAVE_API_URL', env.BRAVE_API_URL || BRAVE_URL, { q: query, count: '20' });
  const headers = { accept: 'application/json', 'x-subscription-token': env.BRAVE_API_KEY.trim() };
  const answer = await ask(url, braveAnswer, { headers, timeoutMs, signal }, 'check BRAVE_API_KEY and its quota');
  return hitsAmong(answer.web?.results ?? [], braveHit);
}

function endpoint(variable: string, value: string, parameters: Record<string, string>): URL {
  if (!isWebAddress(value)) throw new Error(`${variable} must be an address that starts with https:// or http://`);
  const url = new URL(value);
  for (const [name, parameter] of Object.entries(parameters)) url.searchParams.set(name, parameter);
  return url;
}

async function ask<Answer>(url: URL, shape: z.ZodType<Answer>, request: WebRequest, fix: string): Promise<Answer> {
  const { body } = await fetchWeb(url.href, { ...request, isSigned: true }).catch((error) => {
    throw new Error(`${messageOf(error)}; ${fix}`);
  });
  try {
    return shape.parse(JSON.parse(body.toString()));
  } catch {
    // The answer is not quoted, since it could echo the key.
    throw new Error(`${url.host} did not answer with search results; ${fix}`);
  }
}

function hitsAmong(results: unknown[], shape: z.ZodType<Hit>): SearchResults {
  const parsed = results.map((result) => shape.safeParse(result).data);
  return {
    hits: parsed.filter((hit) => hit !== undefined),
    problems: parsed.flatMap((hit, index) => (hit ? [] : `hit ${index + 1} was skipped: it is malformed`)),
  };
}
