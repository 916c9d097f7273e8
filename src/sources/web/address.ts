import ipaddr from 'ipaddr.js';

const TRACKING = /^(?:utm_.*|fbclid|gclid|msclkid|mc_cid|mc_eid)$/i;

/** Whether an IP address belongs to the public internet. What cannot be read as one does not. */
export function isPublic(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3')));
}

/** The host with its port, even if that is the usual one. */
export function endpointOf(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/**
 * Why a URL whose host has these addresses must not be fetched, or null if it may be.
 * `allow` names the hosts that may be private, each as `host` or `host:port`.
 */
export function objectionTo(url: URL, addresses: readonly string[], allow: readonly string[]): string | null {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return `${url.protocol} is not http: or https:`;
  const isAllowed = allow.some((host) => [url.hostname, endpointOf(url)].includes(host.toLowerCase()));
  if (isAllowed || addresses.every(isPublic)) return null;
  return `${url.host} is not a public address, and is not among the hosts under \`allow\``;
}

/** One spelling for the addresses of one page. It is for comparing, not for fetching. */
export function canonical(address: string): string {
  if (!/^https?:/i.test(address) || !URL.canParse(address)) return address;
  const { host, pathname, searchParams, hash } = new URL(address);
  const query = new URLSearchParams([...searchParams].filter(([name]) => !TRACKING.test(name)));
  query.sort();
  // The fragment stays: a changelog tells its entries apart by nothing else.
  return `//${host.replace(/^www\./, '')}${pathname.replace(/\/$/, '')}?${query}${hash}`;
}
