import { parentPort, workerData } from 'node:worker_threads';
import { workOn } from './describe.ts';

void workOn(workerData).then((described) => parentPort?.postMessage(described));
