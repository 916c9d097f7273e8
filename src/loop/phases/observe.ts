import { halted } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import { admit, countSignals } from '../../ledger/signals.ts';
import { Findings } from '../../sources/findings.ts';
import { type Observation, observe as readSources } from '../../sources/observe.ts';
import { asSigned, runCommand } from '../actions/as-signed.ts';
import { batchOf } from '../consulting/context.ts';
import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import instructions from '../prompts/observe.md';
import type { Run } from '../runner.ts';

/** Reads the sources, and keeps what is new. An agent that is given this phase adds what it finds. */
export async function observe(run: Run): Promise<void> {
  const { goal, runner } = run;
  const { contract, state, database, chain, env } = goal;
  const unasked = contract.sources?.find(({ id, ask }) => ask && !Object.hasOwn(state.inquiry.answers, id));
  if (unasked?.ask) return void runner.record({ type: 'ask', source: unasked.id, question: unasked.ask });

  const reasoned = await reason(run, 'observe', { instructions, known: knownOf(goal, true) });
  const declared = reasoned && (await readDeclared(run));
  if (!declared || !runner.mayGoOn()) return;
  const found = new Findings({ id: 'agent:observer', search: '' }, env);
  for (const signal of reasoned.answer?.signals ?? []) {
    found.item({ ...signal, key: `${signal.where} ${signal.title}`, aliases: [signal.where] });
  }
  if (contract.phases?.observe && !reasoned.answer) found.fail(reasoned.provider.reason);

  const [batch, gaps] = [batchOf(goal), [...declared.gaps, ...found.gaps]];
  // In one transaction, or a crash could mark news as seen before anyone has had it.
  database.transaction(() => {
    admit(database, chain.entry.id, batch, [...declared.readings, ...found.readings]);
    const signals = countSignals(database, batch);
    finish(
      run,
      { phase: 'observe', provider: reasoned.provider, count: signals, gaps: gaps.length },
      { batch, signals, gaps },
    );
  });
}

/** Null if reading them changed the workspace. */
async function readDeclared({ goal, runner, watch }: Run): Promise<Observation | null> {
  const { contract, state, root, env, snapshots } = goal;
  const { sources = [] } = contract;
  watch({ type: 'activity', text: 'Reading the sources' });
  const read = (): Promise<Observation> =>
    readSources(sources, {
      root,
      env,
      signal: runner.signal,
      answers: state.inquiry.answers,
      run: (command, options) => runCommand(goal, { run: command }, 'observe', options),
    });
  const commands = sources.flatMap(({ run }) => (run === undefined ? [] : { run }));
  if (commands.length === 0) return read();

  const before = await snapshots.take();
  const observation = await asSigned(goal, commands, before, read);
  const changed = await snapshots.store.changes(before, await snapshots.take());
  if (changed.length === 0) return observation;
  const paths = listOf(changed.map(({ path }) => path));
  const detail = `Only act may change the workspace, and these changed while the sources were read: ${paths}.`;
  runner.record({ type: 'hold', ending: halted('scope', detail) });
  return null;
}
