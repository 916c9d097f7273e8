// The part of pi's extension API that goalseal uses. The host tests hold it against the real program.

export interface Usage {
  input: number;
  output: number;
  cacheWrite: number;
}

export type Content = { type: string; text?: string }[];

interface Entry {
  usage?: Usage;
  message?: { role: string; usage?: Usage; content: Content | string };
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  signal?: AbortSignal;
  waitForIdle?(): Promise<void>;
  sessionManager: { getSessionId(): string; getEntries(): Entry[] };
  ui: {
    confirm(title: string, message: string): Promise<boolean>;
    notify(message: string, level: 'info' | 'warning'): void;
    setStatus(key: string, text: string | undefined): void;
  };
}

export interface Message {
  customType: string;
  content: string;
  display: boolean;
}

interface ToolEvent {
  toolName: string;
  toolCallId: string;
  input: unknown;
}

interface Events {
  session_start: object;
  session_compact: object;
  before_agent_start: { prompt?: string };
  tool_call: ToolEvent;
  tool_result: ToolEvent & { isError: boolean; content: Content };
  agent_before_settle: { outcome: string; entries: object[] };
  agent_settled: { aborted: boolean };
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => Promise<unknown>): void;
  sendMessage(message: Message, options?: { triggerTurn?: boolean }): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(id: string, input: unknown, signal: unknown, onUpdate: unknown, context: Context): Promise<object>;
  }): void;
}
