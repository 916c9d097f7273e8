import { visible } from '../../goal/text.ts';

/** Every text that arrives passes here, so nothing unseen can reorder or hide what a person reads. */
export function parse<Data>(json: string): Data {
  // A reviver is slow, and JSON writes every control character but tab and newline in one of these ways.
  if (!/\\[bfru]/.test(json) && visible(json) === json) return JSON.parse(json);
  return JSON.parse(json, (_, value) => (typeof value === 'string' ? visible(value.replaceAll('\r\n', '\n')) : value));
}
