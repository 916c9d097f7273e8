const HEADER_BYTES = 12;
const MAX_LABEL_BYTES = 63;
const TYPE_A = 1;
/** A response, with recursion desired and available. */
const RESPONSE_FLAGS = 0x8180;
const NXDOMAIN = 3;
/** A pointer to the question's name, type A, class IN, a TTL of 60 s and 4 bytes of data. */
const ANSWER_PREFIX = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 60, 0, 4];

export interface DnsQuestion {
  name: string;
  type: number;
  /** The query up to the end of its question. */
  bytes: Buffer;
}

/** The first question of a query (RFC 1035, section 4.1), or null if `query` is malformed. */
export function parseDnsQuestion(query: Buffer): DnsQuestion | null {
  const labels: string[] = [];
  let offset = HEADER_BYTES;
  for (let length = query[offset]; length; length = query[offset]) {
    if (length > MAX_LABEL_BYTES) return null;
    labels.push(query.toString('latin1', offset + 1, offset + 1 + length));
    offset += length + 1;
  }
  const end = offset + 5;
  if (end > query.length) return null;
  return { name: labels.join('.').toLowerCase(), type: query.readUInt16BE(offset + 1), bytes: query.subarray(0, end) };
}

/** A null `address` answers that the name does not exist. Otherwise the name has that IPv4 address and no other record. */
export function encodeDnsResponse({ type, bytes }: DnsQuestion, address: string | null): Buffer {
  const answer = address && type === TYPE_A ? [...ANSWER_PREFIX, ...address.split('.').map(Number)] : [];
  const response = Buffer.concat([bytes, Buffer.from(answer)]).fill(0, 2, HEADER_BYTES);
  response.writeUInt16BE(RESPONSE_FLAGS | (address ? 0 : NXDOMAIN), 2);
  response.writeUInt16BE(1, 4);
  response.writeUInt16BE(answer.length > 0 ? 1 : 0, 6);
  return response;
}
