import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';
import type { Scratch } from '../support/scratch.ts';
import { STUBBORN, survivors, until } from '../support/waiting.ts';
import { install, installCodex, jsonLines, open, turnIn, watcher } from './support.ts';

const print = (...rows: object[]) => `cat <<'END'\n${jsonLines(...rows)}END`;

/** A host with no sandbox of its own. These tests write beside the project, which goalseal's sandbox would refuse. */
const bare =
  (name: string, ...ending: object[]) =>
  (scratch: Scratch, work: string) => {
    install(scratch, name, `${work}\n${print(...ending)}`);
    return open(scratch, { name, bypass: true });
  };

/** Each agent, with a stand-in for its program that runs `work` and then says "Finished." in its own format. */
const AGENTS = {
  command: (scratch: Scratch, work: string) => open(scratch, { name: 'command', command: `${work}\necho Finished.` }),
  claude(scratch: Scratch, work: string) {
    const ending = print(
      { type: 'assistant', message: { id: 'a', usage: {}, content: [{ type: 'text', text: 'Finished.' }] } },
      { type: 'result', subtype: 'success', is_error: false, modelUsage: {} },
    );
    install(scratch, 'claude', `${work}\n${ending}`);
    return open(scratch, { name: 'claude' });
  },
  codex(scratch: Scratch, work: string) {
    const ending = print(
      { type: 'item.completed', item: { type: 'agent_message', text: 'Finished.' } },
      { type: 'turn.completed', usage: { input_tokens: 0, output_tokens: 0 } },
    );
    installCodex(scratch, `${work}\n${ending}`);
    return open(scratch, { name: 'codex' });
  },
  pi: bare(
    'pi',
    {
      type: 'message_end',
      message: {
        role: 'assistant',
        content: [{ text: 'Finished.' }],
        usage: { totalTokens: 0, cost: { total: 0 } },
        stopReason: 'stop',
      },
    },
    { type: 'agent_settled' },
  ),
  gemini: bare(
    'gemini',
    { type: 'message', role: 'assistant', content: 'Finished.' },
    { type: 'result', status: 'success', stats: { total_tokens: 0 } },
  ),
  opencode: bare(
    'opencode',
    { type: 'text', part: { text: 'Finished.' } },
    {
      type: 'step_finish',
      part: { reason: 'stop', cost: 0, tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } } },
    },
  ),
};

describe.each(Object.entries(AGENTS))('the %s agent', (_, agentThat) => {
  test('gets the briefing on stdin, works in the project, and can write its report', async () => {
    const scratch = project();
    const agent = await agentThat(scratch, 'cat > briefing; echo {} > "$GOALSEAL_REPORT"');
    const briefing = `"$(touch ran)" é\r\n${'long '.repeat(50_000)}`;
    const seen = watcher();
    const outcome = await agent.takeTurn(turnIn(scratch, { briefing, ...seen }));

    expect(outcome).toMatchObject({ ending: { kind: 'finished' }, said: 'Finished.' });
    expect(scratch.read('briefing')).toBe(briefing);
    expect(scratch.has('../turn/report.json')).toBe(true);
    expect(seen.activity).toContain('Finished.');
    for (const meter of agent.cannotMeter) expect(outcome.spend[meter]).toBeNull();
  });

  test('is cut by the signal, leaves no process, and does not pass its spend off as complete', async () => {
    const scratch = project();
    const stop = new AbortController();
    const turn = (await agentThat(scratch, STUBBORN)).takeTurn(turnIn(scratch, { signal: stop.signal }));
    await until(() => scratch.has('../held'));
    stop.abort();
    const { ending, spend } = await turn;

    expect(ending).toEqual({ kind: 'cut' });
    expect(survivors(scratch)).toEqual([]);
    expect(spend.partial || spend.tokens === null).toBe(true);
  });

  test("fails with its program's words when that cannot start", async () => {
    const scratch = project();
    const agent = await agentThat(scratch, 'echo a library is missing >&2; exit 127');
    const { ending } = await agent.takeTurn(turnIn(scratch));

    expect(ending).toEqual({ kind: 'failed', message: expect.stringContaining('a library is missing') });
  });
});

describe.each(['claude', 'codex', 'pi', 'gemini', 'opencode'] as const)('the %s driver', (name) => {
  test('does not take exit 0 for a result', async () => {
    const scratch = project();
    const outcome = await (await AGENTS[name](scratch, 'exit 0')).takeTurn(turnIn(scratch));

    expect(outcome).toMatchObject({ ending: { kind: 'failed' }, spend: { partial: true } });
  });
});

test.each(['pi', 'gemini', 'opencode'])('%s is refused where there is no sandbox to put it in', async (name) => {
  const scratch = project();
  install(scratch, name, 'exit 0');
  await expect(open(scratch, { name })).rejects.toThrow('no sandbox here');
});

describe.each(['claude', 'codex'] as const)('the %s driver', (name) => {
  test('passes no bypass flag unless asked', async () => {
    const scratch = project();
    await (await AGENTS[name](scratch, 'echo "$@" >> arguments')).takeTurn(turnIn(scratch));
    expect(scratch.read('arguments')).not.toContain('--dangerously');

    await (await open(scratch, { name, bypass: true })).takeTurn(turnIn(scratch));
    expect(scratch.read('arguments')).toContain('--dangerously');
  });
});
