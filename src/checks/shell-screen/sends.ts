import { readArguments, UNKNOWN } from '../protection/shell/call.ts';
import { hasFlag, type Program } from './program.ts';

const LOOPBACK = /^(?:\w+:\/\/)?(?:localhost|0\.0\.0\.0|127\.\d+\.\d+\.\d+|\[::1\])(?:[:/]|$)/;
const VALUED = '-H --header -d --data --data-raw --data-binary --data-urlencode --json -F --form -u -b -o';

/** Whether a program sends data to another machine, rather than fetching from it. */
export function sends({ name, args }: Program): boolean {
  if (name === 'rsync') return /^[^/]+:/.test(readArguments(args, '-e').operands.at(-1) ?? '');
  if (name !== 'curl' && name !== 'wget' && !(name === 'gh' && args[0] === 'api')) return false;
  if (name === 'gh' && isGraphQlQuery(args)) return false;
  const plain = args.map((arg) => arg.replace(/^-[fgikLsSv]+X/, '-X'));
  const method = readArguments(plain, '-X --request --method').values('-X', '--request', '--method').at(-1);
  const writes = method ? !/^(?:GET|HEAD|OPTIONS)$/i.test(method) : hasBody(name, args);
  const { operands } = readArguments(args, VALUED);
  const addresses = operands.filter((arg) => /^\w+:\/\//.test(arg) || LOOPBACK.test(arg) || arg.startsWith(UNKNOWN));
  return writes && !(addresses.length > 0 && addresses.every((address) => LOOPBACK.test(address)));
}

function hasBody(name: 'curl' | 'wget' | 'gh', args: readonly string[]): boolean {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  if (name === 'wget') return has(/^--(?:post|body)-/);
  if (name === 'gh') return has(/^-[fF]|^--(?:raw-)?field|^--input/);
  // -G makes the data a part of the address. That is a plain fetch, unless the data is a file's content.
  const isQuery = hasFlag(args, 'G', '--get') && !has(/^(?:--data[a-z-]*=)?[^=]*@/);
  return has(/^-[a-zA-Z]*[FT]$|^--(?:form|json|upload)/) || (!isQuery && has(/^-[a-zA-Z]*d$|^-d.|^--data/));
}

/** GraphQL is always posted, but only a mutation changes anything. */
function isGraphQlQuery(args: readonly string[]): boolean {
  const { operands, values, has } = readArguments(args, '-f -F --field --raw-field -H --header -q --jq -X --method');
  const queries = values('-f', '-F', '--field', '--raw-field').filter((field) => field.startsWith('query='));
  const onlyAsks = (field: string): boolean => /^query=\s*(?:query\b|\{)/.test(field) && !/\bmutation\b/.test(field);
  return operands[1] === 'graphql' && !has('--input') && queries.length > 0 && queries.every(onlyAsks);
}
