import { lookup } from 'node:dns';
import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { version } from '../../../package.json';
import { formatDuration } from '../../goal/units.ts';
import { endpointOf, objectionTo } from './address.ts';

export const MAX_BODY_BYTES = 8 * 1024 * 1024;
const MAX_REDIRECTS = 5;

export interface WebRequest {
  /** True only for an address that a person gave. Its own host and port may then be private. */
  isSigned?: boolean;
  /** Other hosts that may be private, as `host` or `host:port`. */
  allow?: readonly string[];
  /** Sent to the first origin only, never to one that it redirects to. */
  headers?: Record<string, string>;
  /** For everything: redirects, and the whole body. */
  timeoutMs: number;
  /** Counted after decompression. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface WebResponse {
  /** Where the redirects ended. */
  url: string;
  /** The media type in lower case, or empty. */
  type: string;
  charset?: string;
  body: Buffer;
  isCut: boolean;
}

/** Every GET of the web goes through here. A failure is thrown in words fit for a person, naming only the host. */
export async function fetchWeb(address: string, request: WebRequest): Promise<WebResponse> {
  if (!URL.canParse(address)) throw new Error('that is not a web address');
  const first = new URL(address);
  const allow = [...(request.allow ?? []), ...(request.isSigned ? [endpointOf(first)] : [])];
  const deadline = AbortSignal.timeout(request.timeoutMs);
  const signal = AbortSignal.any([deadline, ...(request.signal ? [request.signal] : [])]);
  let url = first;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await open(url, allow, url.origin === first.origin ? request.headers : {}, signal);
      const { statusCode = 0, headers } = response;
      if (statusCode >= 200 && statusCode < 300)
        return await receive(url, response, request.maxBytes ?? MAX_BODY_BYTES);
      response.destroy();
      const next = statusCode < 400 && headers.location;
      if (!next || !URL.canParse(next, url.href))
        throw new Error(`${url.host} answered with HTTP status ${statusCode}`);
      url = new URL(next, url);
    }
    throw new Error(`${first.host} redirects more than ${MAX_REDIRECTS} times`);
  } catch (error) {
    if (deadline.aborted) throw new Error(`${url.host} took longer than ${formatDuration(request.timeoutMs)}`);
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new Error(`${url.host} could not be read (${code})`) : error;
  }
}

function open(url: URL, allow: string[], extra: WebRequest['headers'], signal: AbortSignal): Promise<IncomingMessage> {
  // The socket connects to the very addresses that were judged, so a second answer from DNS can't differ.
  const judgedLookup: LookupFunction = (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const objection = objectionTo(
        url,
        found.map(({ address }) => address),
        allow,
      );
      if (objection) return done(new Error(objection), []);
      return options.all ? done(null, found) : done(null, found[0]?.address ?? '', found[0]?.family);
    });
  return new Promise((resolve, reject) => {
    // A host that is an address already is never looked up.
    const objection = objectionTo(url, [url.hostname.replace(/^\[|\]$/g, '')].filter(isIP), allow);
    if (objection) throw new Error(objection);
    const headers = { 'user-agent': `goalseal/${version}`, accept: '*/*', 'accept-encoding': 'gzip, br', ...extra };
    const get = url.protocol === 'https:' ? getHttps : getHttp;
    // No pool: a kept connection would skip the lookup.
    get(url, { headers, signal, lookup: judgedLookup, agent: false }, resolve).on('error', reject);
  });
}

async function receive(url: URL, response: IncomingMessage, maxBytes: number): Promise<WebResponse> {
  const { 'content-type': contentType = '', 'content-encoding': encoding = '' } = response.headers;
  const unpack = encoding === 'br' ? createBrotliDecompress : /gzip|deflate/i.test(encoding) && createUnzip;
  const stream: Readable = unpack ? pipeline(response, unpack(), () => {}) : response;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
  }
  return {
    url: url.href,
    type: contentType.replace(/;.*/, '').trim().toLowerCase(),
    charset: /charset="?([\w-]+)/i.exec(contentType)?.[1],
    body: Buffer.concat(chunks, Math.min(bytes, maxBytes)),
    isCut: bytes > maxBytes,
  };
}
