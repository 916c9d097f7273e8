import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI, type Scratch } from './scratch.ts';

/** The official client, connected to the built `goalseal mcp` in a scratch project. */
export async function connect(scratch: Scratch, options: ClientOptions = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const env = scratch.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: scratch.root, env }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input: Record<string, unknown> = {}, _meta?: Record<string, unknown>) {
    const { content, isError = false } = await client.callTool({ name, arguments: input, _meta });
    return { text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''), isError };
  }
  return { client, call };
}
