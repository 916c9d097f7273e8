import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Contract } from '../../goal/contract/contract.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { refusalOf } from '../../guard/refuse.ts';
import { readGoalFile } from '../../workspace/goal-folder.ts';
import type { OwnGit } from '../../workspace/own-git.ts';
import { goalFileName } from '../../workspace/project.ts';
import { Repository } from '../../workspace/repository.ts';
import { originOf } from '../../workspace/worktree.ts';
import { requirePerson } from '../actor.ts';
import { loadGoalFile } from '../goal-file.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { atDesk, loadEngine, serverOf } from './engine.ts';
import { keyOf } from './key.ts';
import { idOf, type Order, readOrder } from './order.ts';
import type { Desk, Report } from './protocol.ts';
import { updateReport } from './report.ts';
import { signWith } from './signatures.ts';

const USE_CREDENTIAL_HELPER = "Name it without credentials, and give the workers' git a credential helper.";

export interface SubmitRequest {
  slugs: string[];
  all?: boolean;
  repo?: string;
  ledgers?: string;
  setup?: string;
  /** A ledger commit that the user accepts, with its ancestors, in place of Temporal's record. */
  trustLedger?: string;
  key?: string;
  address?: string;
  queue: string;
  patienceMs: number;
  consent: Consent<OrderPreview>;
}

export interface OrderPreview extends Omit<Order, 'slug'> {
  goals: { slug: string; contract: Contract }[];
  /** Workers will not see these. */
  hasUncommitted: boolean;
}

export interface Submitted {
  id: string;
  slug: string;
  isNew: boolean;
}

/** Shows goals as they are committed, signs an order for each, and starts their workflows. */
export async function submit(project: Project, request: SubmitRequest): Promise<Submitted[]> {
  const { root, caller } = project;
  loadEngine();
  requirePerson(project, 'submit a goal');
  const { git, prefix } = await originOf(root, caller.env);
  const commit = await git.resolve('HEAD');
  const goals: OrderPreview['goals'] = [];
  for (const slug of slugsOf(project, request)) goals.push({ slug, contract: await committed(root, commit, slug) });
  if (request.trustLedger && goals.length > 1) {
    throw new Refusal('bad_input', "--trust-ledger names a commit of one goal's ledger.", 'Submit that goal alone.');
  }
  const key = await keyOf(project, request.key);
  const repository = await addressOf(git, request.repo ?? 'origin');
  await requirePushed(git, repository, commit);
  const ledgers = request.ledgers ? await addressOf(git, request.ledgers) : repository;
  const terms = { repository, commit, prefix, ledgers, setup: request.setup };
  refuseSecretsIn(terms, caller.env);
  await request.consent({ ...terms, goals, hasUncommitted: (await git.line(['status', '--porcelain', '.'])) !== '' });

  return atDesk(serverOf(caller.env, request.address), async (desk) => {
    const submitted: Submitted[] = [];
    for (const { slug } of goals) {
      const order = { slug, ...terms };
      const id = idOf(order);
      const settings = { ...request, report: await getInitialReport(desk, order, request.trustLedger) };
      const isNew = await desk.submit(id, signWith(key, 'goalseal-order', order, caller.env), settings);
      submitted.push({ id, slug, isNew });
    }
    return submitted;
  });
}

/** A goal that failed keeps its checkpoint and signers, so that its ledger is verified as if the workflow had gone on. */
async function getInitialReport(desk: Desk, order: Order, trustLedger: string | undefined): Promise<Report | null> {
  const previous = await desk.lookWithHistory(idOf(order));
  const report = previous && readOrder(previous.order).ledgers === order.ledgers ? previous.report : null;
  return trustLedger ? updateReport(report, { checkpoint: trustLedger, signers: [] }) : report;
}

/** Temporal keeps an order in plain text. */
function refuseSecretsIn({ setup, repository, ledgers }: Omit<Order, 'slug'>, env: NodeJS.ProcessEnv): void {
  for (const [flag, text] of Object.entries({ '--setup': setup, '--repo': repository, '--ledgers': ledgers })) {
    const refusal = refusalOf(text ?? '', { what: flag }, env);
    if (!refusal) continue;
    const next = `Temporal would keep it. Set it in the workers' environment: --setup 'echo "TOKEN=$TOKEN" > .env'.`;
    throw new Refusal('bad_input', refusal.message, flag === '--setup' ? next : USE_CREDENTIAL_HELPER);
  }
}

function slugsOf(project: Project, { slugs, all }: SubmitRequest): string[] {
  if (!all) return slugs.length > 0 ? slugs.map((slug) => project.pick(slug)) : [project.pick(undefined)];
  const isOpen = (slug: string): boolean =>
    !isFinal(project.stateOf(slug).standing) && !readGoalFile(project.root, slug, 'receipt.json');
  const open = project.slugs.filter(isOpen);
  if (slugs.length === 0 && open.length > 0) return open;
  throw slugs.length > 0
    ? new Refusal('bad_input', '--all submits every goal, so it takes no name.', 'Leave out one or the other.')
    : new Refusal('not_found', 'No goal here is open.', 'Make one with `goalseal new`, commit it and push.');
}

async function committed(root: string, commit: string, slug: string): Promise<Contract> {
  const name = goalFileName(slug);
  const bytes = await new Repository(root).fileAt(commit, name);
  const { contract } = loadGoalFile(root, slug);
  if (!bytes || JSON.stringify(loadGoalFile(root, slug, bytes).contract) !== JSON.stringify(contract)) {
    throw new Refusal(
      'bad_input',
      `${name} is not committed as it stands.`,
      'Commit it and push: workers get only that.',
    );
  }
  const key = contract.after?.length ? 'after' : contract.criteria.some(({ holdout }) => holdout) ? 'holdout' : null;
  if (!key) return contract;
  const next = 'Run it on one machine, with `goalseal run --all`.';
  throw new Refusal('bad_input', `${slug} has \`${key}\`, which needs more than a worker's clone holds.`, next);
}

/** Takes a remote's name, a URL or a path. */
async function addressOf(git: OwnGit, named: string): Promise<string> {
  const url = await git.line(['ls-remote', '--get-url', '--', named]);
  if (/^https?:\/\/[^/]*@/.test(url)) {
    const problem = "The repository's address holds credentials, which Temporal would keep.";
    throw new Refusal('bad_input', problem, USE_CREDENTIAL_HELPER);
  }
  if (existsSync(resolve(git.cwd, url))) return resolve(git.cwd, url);
  if (url.includes(':')) return url;
  throw new Refusal('not_found', `There is no remote named ${named}.`, 'Name one that workers can reach, with --repo.');
}

async function requirePushed(git: OwnGit, repository: string, commit: string): Promise<void> {
  const tips = (await git.line(['ls-remote', '--heads', '--tags', '--', repository])).match(/^\w+/gm) ?? [];
  const args = ['rev-list', '-1', '--ignore-missing', '--stdin', commit, '--not', '--remotes'];
  if (!(await git.line(args, { input: tips.map((tip) => `^${tip}\n`).join('') }))) return;
  throw new Refusal('bad_input', `${repository} does not have the commit ${commit.slice(0, 12)}.`, 'Push it first.');
}
