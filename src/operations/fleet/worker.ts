import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { requirePerson } from '../actor.ts';
import type { Project } from '../project.ts';
import { loadEngine, serverOf, unreachable } from './engine.ts';
import { idOf, readOrder } from './order.ts';
import type { Line, Post, Report, Shift } from './protocol.ts';
import { describeError, type Worker, workShift } from './shift.ts';

export interface WorkerRequest extends Omit<Worker, 'env'>, Omit<Post, 'work'> {
  address?: string;
  onShiftEnd(id: string, outcome: Report | { problem: string }): void;
}

/** Works on the fleet's goals until it is told to leave. Naming keys to trust is a person's agreement to what they sign. */
export async function serve(project: Project, request: WorkerRequest): Promise<void> {
  const { env, cwd } = project.caller;
  const engine = loadEngine();
  requirePerson(project, 'start a worker');
  const trusted = resolve(cwd, request.trusted);
  if (
    !existsSync(trusted) ||
    !statSync(trusted).isFile() ||
    !/^(?!#|ssh-|ecdsa-|sk-)\S+[ \t].*\S[ \t]+AAAA/m.test(readFileSync(trusted, 'utf8'))
  ) {
    const next = 'Give a file with a line for each person, such as `ada@example.com ssh-ed25519 AAAA…`.';
    throw new Refusal('bad_input', `${trusted} names no key to trust.`, next);
  }
  const work = async (shift: Shift, line: Line): Promise<Report> => {
    const id = idOf(readOrder(shift.order));
    try {
      const report = await workShift({ ...request, trusted, env }, shift, line);
      request.onShiftEnd(id, report);
      return report;
    } catch (error) {
      const problem = oneLine(redactSecrets(describeError(error), env), 600);
      request.onShiftEnd(id, { problem });
      throw new Error(problem);
    }
  };
  const server = serverOf(env, request.address);
  await engine.serve(server, { ...request, work }).catch((error) => Promise.reject(unreachable(server, error)));
}
