import type { Gauge } from '../../agents/transcripts.ts';
import type { ToolInput } from '../../goal/session/tool-input.ts';
import type { SigningPreview } from '../running/sign.ts';
import type { ApprovalPreview } from '../steering/answer.ts';

/** Who is calling from inside a host. It comes from the host, and never from its model. */
export interface Visit extends Gauge {
  /** The conversation's id. */
  id: string;
  cwd: string;
  /** Whether a person is there. Left out where the host does not say. */
  attended?: boolean;
  /** No hook announced this call, so none records tool results either. */
  unhooked?: boolean;
}

/** How a person is shown what they agree to. It is the same text as in a terminal. */
export interface Previews {
  signing(preview: SigningPreview): string;
  approval(preview: ApprovalPreview): string;
}

export interface Setting {
  home: string;
  env: NodeJS.ProcessEnv;
  previews(): Promise<Previews>;
}

export interface Seat extends Setting {
  visit: Visit;
  /** The code of the question that a person has just said yes to. */
  confirmed?: string;
}

/** A tool call in any host's words. */
export interface ToolCall extends ToolInput {
  tool: string;
  input: unknown;
  id?: string;
  /** Its name at goalseal, if it is one of goalseal's. */
  own?: string;
  /** It tells the host that the host's own goal is met. */
  completesNativeGoal?: boolean;
}

/** The same before and after a call. Not every host numbers its calls. It names a file, so it holds none of the input's text. */
export function keyOf({ id, tool, input, writes = [] }: ToolCall): string {
  return id ?? `${tool} ${writes.join(' ')} ${JSON.stringify(input).length}`;
}

export type Moment =
  | { type: 'start'; isNew: boolean }
  /** `hasForgotten`: the host may have compacted without a word. `isDeaf`: it passes nothing on to the model here. */
  | { type: 'prompt'; text: string; hasForgotten?: boolean; isDeaf?: boolean }
  /** `isTyped`: it came by a channel that only a person drives. */
  | { type: 'command'; name: string; args: string; isTyped: boolean; isDeaf?: boolean }
  | { type: 'before_tool'; call: ToolCall }
  | { type: 'after_tool'; call: ToolCall; ok: boolean | null; wasInterrupted?: boolean }
  | { type: 'compacted' }
  | { type: 'said'; text: string }
  /** `awaited`: work in the background will wake the agent. */
  | { type: 'stop'; ending: 'finished' | 'awaited' | 'interrupted' | 'failed'; said?: string };

export interface Reply {
  /** For the model. */
  context?: string;
  /** For the person. */
  message?: string;
  /** The prompt was for goalseal alone, and the model need not be called. */
  consumed?: boolean;
  deny?: string;
  /** With `deny`: end the turn too, where the host can. */
  halt?: boolean;
  continue?: string;
  confirm?: Pick<Question, 'message' | 'code'>;
}

/** Thrown where a person has to agree first. The same request is then made again, with `code`. */
export class Question extends Error {
  constructor(
    message: string,
    readonly code: string,
    /** For a plain no, and not for a form that was closed or never shown. */
    readonly onNo?: () => void,
  ) {
    super(message);
  }
}
