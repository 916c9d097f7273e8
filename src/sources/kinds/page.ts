import { readable } from '../../guard/html.ts';
import { digestOf } from '../../ledger/digest.ts';
import { decode } from '../decode.ts';
import type { Visit } from '../observer.ts';
import { canonical } from '../web/address.ts';
import { fetchWeb } from '../web/fetch.ts';

export async function read({ source, target, timeoutMs, signal, findings }: Visit): Promise<void> {
  const response = await fetchWeb(target, { isSigned: true, allow: source.allow, timeoutMs, signal });
  const { type, body, charset } = response;
  if (response.isCut) findings.gap('the page is over 8 MiB long, so only its start was read');
  const page = { key: canonical(target), where: target, title: '' };
  if (/html/.test(type)) findings.state({ ...page, ...readable(decode(body, charset)) });
  else if (/^text\/|json|xml|yaml|javascript|^$/.test(type)) findings.state({ ...page, text: decode(body, charset) });
  else findings.state({ ...page, text: `[not text: ${type}]`, whole: digestOf(body) });
}
