/** Tokens of one call. `fresh` and `cached` together are the whole input. */
export interface Usage {
  fresh: number;
  cached: number;
  output: number;
}

export interface ToolCall {
  name: string;
  input: unknown;
  namespace?: string;
}

/** What the model does when it is called, in words that fit every wire format. */
export interface Reply {
  say?: string;
  /** A command, sent through whichever shell tool the host offers. */
  shell?: string;
  tool?: ToolCall;
  /** The signature of reasoning that comes first, in the formats that send it back. */
  think?: string;
  /** In the Messages format: more calls in the same answer, and another reason for its end. */
  also?: ToolCall[];
  stopReason?: string;
  usage?: Usage;
  /** The stream ends before the events that finish the answer. */
  breakOff?: boolean;
  /** An HTTP error in place of an answer. */
  error?: { status: number; fields: Record<string, unknown>; headers?: Record<string, string> };
}

// biome-ignore lint/suspicious/noExplicitAny: each host's request has its own shape
export type Body = any;

/** One API's format. A host that speaks another needs only another of these. */
export interface Wire {
  /** A pattern may capture the `model`, and `whole` where the answer is one JSON object in place of a stream. */
  path: string | RegExp;
  toolResults(body: Body): string[];
  /** The server-sent events of one answer. */
  events(reply: Reply, call: { id: string; body: Body; usage: Usage }): Body[];
}
