import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sealedChecks } from '../../checks/seal/seal.ts';
import { criteriaOf } from '../../goal/contract/terms.ts';
import { receiptPage } from '../../goal/receipt/page.ts';
import { publishable, publishableTerms } from '../../goal/receipt/privacy.ts';
import type { Receipt } from '../../goal/receipt/receipt.ts';
import { listOf } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { viewOf } from '../../goal/views/view.ts';
import { readable } from '../../workspace/git.ts';
import { writeInGoalFolder } from '../../workspace/goal-folder.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import type { Goal } from '../goal.ts';
import { sealOf } from './stored-seal.ts';

/** A formatter keeps its own configuration formatted, so these show what it wants of any JSON. */
const STYLE_SAMPLES = ['biome.json', 'biome.jsonc', '.prettierrc', '.prettierrc.json', 'package.json', 'tsconfig.json'];
const MOST_INPUTS = 50;

/** Writes receipt.json and receipt.md, if the goal is done. */
export function writeReceipt(goal: Goal): void {
  const { root, slug, state } = goal;
  if (state.standing.status !== 'done' || !state.signature) return;
  const receipt = receiptOf(goal);
  const samples = STYLE_SAMPLES.map((name) => join(root, name)).filter(existsSync);
  const [, newline = '\n', indentation = samples[0]?.match(/biome\.jsonc?$/) ? '\t' : '  '] =
    samples.map((path) => readFileSync(path, 'utf8').match(/(\r?\n)([ \t]+)"/)).find(Boolean) ?? [];
  const write = (name: string, text: string): void =>
    writeInGoalFolder(root, slug, name, text.replaceAll('\n', newline));
  write('receipt.md', receiptPage(receipt));
  write('receipt.json', `${JSON.stringify(receipt, null, indentation)}\n`);
}

/** A view of the ledger alone, so that `verify` can make it again and compare. */
export function receiptOf(goal: Goal): Receipt {
  const { slug, chain, contract, signature } = goal;
  const { seq, hash, state } = chain.head();
  const view = viewOf(state);
  const { iterations, seconds, tokens, usd } = view.usage;
  const terms = publishableTerms(contract);
  const criteria = criteriaOf(contract).map(({ id, ...settings }) => {
    const { strength, summary = '' } = view.criteria.find((other) => other.id === id) ?? {};
    const { run, ask, ...rest } = publishableTerms(settings);
    const notes = Object.entries(rest).map(([key, value]) => (value === true ? key : `${key}: ${value}`));
    const check = [run ?? ask, notes.length > 0 && `(${notes.join(', ')})`].filter(Boolean).join(' ');
    return { id, check, strength: strength ?? '', evidence: publishable(summary) };
  });
  return {
    receipt: 1,
    slug,
    contract: { digest: signature.contract, terms },
    signed: { by: signature.by, at: formatTime(signature.at), revision: signature.revision, authenticated: false },
    criteria,
    tree: state.snapshot,
    ...blemishesOf(goal),
    cost: { iterations, seconds, tokens, usd, summary: view.cost },
    isolation: isolationOf(goal),
    chain: { events: seq, head: hash },
    ...footingOf(goal),
  };
}

/** What a reviewer would want to know about the way there. */
function blemishesOf({ chain, contract }: Goal): Pick<Receipt, 'masked' | 'flaky' | 'adopted'> {
  const turns = chain.since(0, 'turn_finished');
  const findings = chain.since(0, 'checked').flatMap(({ seq, round }) => {
    const iteration = turns.findLast((turn) => turn.seq < seq)?.iteration ?? 0;
    return round.findings.flatMap((finding) => (finding.secret ? [] : { ...finding, iteration }));
  });
  const flakes = findings.flatMap(({ flaky = [] }) => flaky);
  return {
    masked: distinct(
      findings.flatMap(({ iteration, criterion, masked }) =>
        masked ? { iteration, criterion, files: listOf(masked) || 'no file' } : [],
      ),
    ),
    flaky: distinct([
      ...(contract.flaky ?? []).map((test) => ({ test: publishable(test), why: 'signed as flaky' }) as const),
      ...flakes.map((test) => ({ test: publishable(test), why: 'failed, and decided nothing' }) as const),
    ]),
    adopted: chain
      .since(0, 'signed')
      .flatMap(({ signature: { revision, by }, adopted }) =>
        adopted.map((change) => ({ revision, by, change: publishable(change) })),
      ),
  };
}

// An agent's command and its host's settings are left out: they can hold keys and paths.
function isolationOf({ chain }: Goal): Receipt['isolation'] {
  const agents = chain
    .since(0, 'run_started')
    .map(({ agent: { name }, isolation: { sandboxed, outwardBlocked } }) => ({ name, sandboxed, outwardBlocked }));
  const checks = chain.latest('checked')?.round.isolation ?? { sandbox: null, copy: 'relocated' };
  return { agents: distinct(agents), checks };
}

/** What `verify` needs in order to find the signed files in a repository's history. */
function footingOf(goal: Goal): Pick<Receipt, 'ignored' | 'protected'> {
  const { store } = goal.snapshots;
  const seal = sealOf(goal);
  const checks = sealedChecks(goal.contract, seal);
  const left = store.filesIn(goal.state.snapshot);
  const signed = [...store.filesIn(seal.snapshot)].filter(([path]) => checks.some(({ roleOf }) => roleOf(path)));
  const changed = new Set(signed.flatMap(([path, object]) => (left.get(path) === object ? [] : path)));
  const stored = [...store.filesIn(seal.ignored.tree).keys()];
  const inputs = goal
    .document<string[]>(goal.signature.uncaptured)
    .map((raw) => readable(raw).replace(/\/$/, ''))
    .filter((path) => stored.some((file) => isAtOrUnder(file, path)));
  return {
    ignored: [...seal.ignored.lent, ...inputs].slice(0, MOST_INPUTS).map((path) => ({ path })),
    protected: {
      asSigned: Object.fromEntries(signed),
      asLeft: Object.fromEntries([...left].filter(([path]) => changed.has(path))),
    },
  };
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
