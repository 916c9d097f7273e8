import { Refusal } from '../../goal/refusal.ts';
import { MAX_FILE_BYTES } from '../../goal/text.ts';

/** All of a stream, or a refusal as soon as there is too much of it. */
export async function readBounded(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Refusal('bad_input', `${name} is larger than 4 MiB.`, 'Give less of it.');
  }
  return Buffer.concat(chunks);
}

/** An argument, or stdin if it is a dash. */
export async function textOrStdin(argument: string): Promise<string> {
  return argument === '-' ? new TextDecoder().decode(await readBounded(process.stdin, 'stdin')) : argument;
}
