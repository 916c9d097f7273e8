import type { Scratch } from '../../test/support/scratch.ts';
import type { Call } from '../model/server.ts';
import type { Reply } from '../model/wire.ts';

export const OBJECTIVE = 'Past ten km, each km costs 2';
export const GOAL = { objective: OBJECTIVE, criteria: [{ text: 'Tests pass', run: 'npm test' }] };
export const COMPLETE = { status: 'complete', evidence: [{ criterion: 'Tests pass', result: 'npm test' }] };
const SUMMARY = '<state_snapshot>Some work was done.</state_snapshot>';

export const goalIn = async (scratch: Scratch) => (await scratch.json('list'))[0];

/** Claude Code offers its tools even then. */
export const isSummaryRequest = ({ body, text }: Call) =>
  !body.tools?.length || text.includes('create a detailed summary of');

/** Plays the replies in turn. Whenever the host asks for a summary, it gets one that has lost the goal. */
export function playing(...replies: (Reply | (() => Promise<Reply>))[]) {
  return (call: Call) => {
    const next = isSummaryRequest(call) ? { say: SUMMARY } : (replies.shift() ?? { say: 'Nothing more.' });
    return typeof next === 'function' ? next() : next;
  };
}
