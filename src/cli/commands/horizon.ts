import { checkIn } from '../../operations/horizon/check-in.ts';
import { type CheckOutRequest, checkOut } from '../../operations/horizon/check-out.ts';
import { checkOutReport, statusReport } from '../../operations/horizon/report.ts';
import { horizonStatus } from '../../operations/horizon/status.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';

export async function horizonStatusCommand(slug?: string): Promise<void> {
  result(await horizonStatus(project(), slug), statusReport);
}

export async function checkInCommand(slug?: string): Promise<void> {
  result(await checkIn(project(), slug), ({ text }) => text);
}

export async function checkOutCommand(request: Omit<CheckOutRequest, 'watch'>): Promise<void> {
  result(await watching((watch) => checkOut(project(), { ...request, watch })), checkOutReport);
}
