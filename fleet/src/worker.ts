import { join } from 'node:path';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import type { Post, Report, Server, Shift } from '../../src/operations/fleet/protocol.ts';
import { clientOf, optionsOf } from './connection.ts';
import { ActivityLine, BEAT_MS } from './line.ts';

export async function serve(server: Server, { queue, jobs, leave, onReady, work }: Post): Promise<void> {
  const filter = makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' });
  Runtime.install({
    logger: new DefaultLogger('ERROR'),
    shutdownSignals: [],
    telemetryOptions: { logging: { filter, forward: {} } },
  });
  const client = await clientOf(server);
  const connection = await NativeConnection.connect(optionsOf(server));

  async function workShift(shift: Shift): Promise<Report> {
    const line = new ActivityLine(Context.current(), client, leave, shift.last);
    try {
      return await work(shift, line);
    } catch (error) {
      throw ApplicationFailure.create({ message: (error as Error).message, details: [line.pulse] });
    } finally {
      line.close();
    }
  }

  try {
    const worker = await Worker.create({
      connection,
      namespace: client.options.namespace,
      taskQueue: queue,
      workflowBundle: { codePath: join(__dirname, 'workflow.js') },
      activities: { workShift },
      maxConcurrentActivityTaskExecutions: jobs,
      // A stop reaches a shift in the answer to a heartbeat.
      maxHeartbeatThrottleInterval: BEAT_MS,
      shutdownGraceTime: '20 days',
      // A workflow wakes a few times in its life, and a dead worker's cache would only delay that.
      maxCachedWorkflows: 0,
    });
    if (leave.aborted) return;
    leave.addEventListener('abort', () => worker.shutdown());
    onReady();
    await worker.run();
  } finally {
    await Promise.all([connection.close(), client.connection.close()]);
  }
}
