import { decodeBuffer } from 'encoding-sniffer';

/** A document as text, in the encoding that it or its server declares. */
export function decode(bytes: Buffer, charset?: string): string {
  return decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
}
