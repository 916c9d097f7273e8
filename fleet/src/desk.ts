import { type Client, WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError } from '@temporalio/client';
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import type {
  Desk,
  Pulse,
  Report,
  Server,
  Sighting,
  Signed,
  SubmitSettings,
} from '../../src/operations/fleet/protocol.ts';
import { clientOf } from './connection.ts';
import { answerSignal, type Docket, type Memo, stopSignal, WORKFLOW } from './messages.ts';

const LOOKS_AT_ONCE = 20;
const OURS = `WorkflowType = '${WORKFLOW}'`;

export async function connect(server: Server): Promise<Desk> {
  return new TemporalDesk(await clientOf(server));
}

function unlessGone(error: unknown): null {
  if (error instanceof WorkflowNotFoundError) return null;
  throw error;
}

function decodePayload<Value>(container?: { payloads?: Payload[] | null } | null): Value | undefined {
  const [payload] = container?.payloads ?? [];
  return (payload && defaultPayloadConverter.fromPayload<Value | null>(payload)) ?? undefined;
}

function sightingOf(id: string, memo: unknown, isOpen: boolean): Sighting {
  const { order, report = null, isIdle, problem = null } = memo as Memo;
  return { id, order, report, problem, worker: null, phase: isOpen ? (isIdle ? 'idle' : 'queued') : 'closed' };
}

class TemporalDesk implements Desk {
  constructor(private readonly client: Client) {}

  async submit(id: string, order: Signed, { queue, patienceMs, report }: SubmitSettings): Promise<boolean> {
    const docket: Docket = { order, patienceMs, last: report && { report, beat: null }, answers: [], stop: null };
    try {
      await this.client.workflow.start(WORKFLOW, {
        workflowId: id,
        workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
        taskQueue: queue,
        args: [docket],
        memo: { order, report } satisfies Memo,
      });
      return true;
    } catch (error) {
      if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
      throw error;
    }
  }

  async look(id: string): Promise<Sighting | null> {
    const found = await this.client.workflow.getHandle(id).describe().catch(unlessGone);
    if (found?.type !== WORKFLOW) return null;
    const sighting = sightingOf(id, found.memo, found.status.name === 'RUNNING');
    const [shift] = found.raw.pendingActivities ?? [];
    // A signal that no worker has read yet makes the memo out of date.
    if (sighting.phase === 'idle' && found.raw.pendingWorkflowTask) return { ...sighting, phase: 'queued' };
    if (!shift?.lastStartedTime) return sighting;
    const report = decodePayload<Pulse>(shift.heartbeatDetails)?.report ?? sighting.report;
    // A workflow that was terminated during a shift still has that shift's last heartbeat.
    const worker = shift.lastWorkerIdentity ?? null;
    return sighting.phase === 'closed' ? { ...sighting, report } : { ...sighting, report, phase: 'working', worker };
  }

  async lookWithHistory(id: string): Promise<Sighting | null> {
    const sighting = await this.look(id);
    if (!sighting || sighting.phase === 'working' || sighting.phase === 'idle') return sighting;
    let report: Report | undefined;
    for (const event of (await this.client.workflow.getHandle(id).fetchHistory()).events ?? []) {
      // The memo has the outcome of each shift that a workflow task has followed.
      if (event.workflowTaskCompletedEventAttributes) report = undefined;
      const { failure } = event.activityTaskTimedOutEventAttributes ?? event.activityTaskFailedEventAttributes ?? {};
      const details = failure?.timeoutFailureInfo?.lastHeartbeatDetails ?? failure?.applicationFailureInfo?.details;
      report ??= decodePayload<Report>(event.activityTaskCompletedEventAttributes?.result);
      report ??= decodePayload<Pulse>(details)?.report;
    }
    return { ...sighting, report: report ?? sighting.report };
  }

  async list(most: number): Promise<Sighting[]> {
    const newest = new Map<string, Sighting>();
    for await (const { workflowId: id, memo, status } of this.client.workflow.list({ query: OURS })) {
      if (!newest.has(id)) newest.set(id, sightingOf(id, memo, status.name === 'RUNNING'));
      if (newest.size === most) break;
    }
    // The listing lags, and knows nothing of workers.
    const open = [...newest.values()].filter(({ phase }) => phase !== 'closed');
    while (open.length > 0) {
      const looks = await Promise.all(open.splice(0, LOOKS_AT_ONCE).map(({ id }) => this.look(id)));
      for (const sighting of looks) if (sighting) newest.set(sighting.id, sighting);
    }
    return [...newest.values()];
  }

  async open(): Promise<string[]> {
    const ids: string[] = [];
    const query = `${OURS} AND ExecutionStatus = 'Running'`;
    for await (const { workflowId } of this.client.workflow.list({ query })) ids.push(workflowId);
    return ids;
  }

  answer(id: string, answer: Signed): Promise<void> {
    return this.client.workflow.getHandle(id).signal(answerSignal, answer);
  }

  async stop(id: string, cause: string): Promise<void> {
    await this.client.workflow.getHandle(id).signal(stopSignal, cause).catch(unlessGone);
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }
}
