import { readArguments } from '../protection/shell/call.ts';
import { hasEffectiveFlag, hasFlag, type Program, subcommandOf } from './program.ts';
import { sends } from './sends.ts';

/** The kinds of command that are held for approval. */
const HELD_ACTIONS = ['push', 'publish', 'deploy', 'send', 'destroy'] as const;
export type HeldAction = (typeof HELD_ACTIONS)[number];

/** A program, then the words with which its arguments start. `|` separates choices, and `*` is any one word. */
const FORMS: Record<HeldAction, string[]> = {
  push: [
    'git push|send-pack',
    'hg|jj push',
    'jj git push',
    'svn commit',
    'gh pr create|merge|close',
    'glab mr create|merge',
  ],
  publish: [
    'npm|pnpm|yarn|bun publish|unpublish|deprecate',
    'yarn npm publish',
    'cargo publish|yank',
    'poetry|uv|flit|hatch|pdm|vsce|jsr publish',
    'twine upload',
    'gem|docker|podman|helm push',
    'dotnet nuget push',
    'mvn deploy',
    'gh release create|upload|edit',
    'gh repo|gist create',
  ],
  deploy: [
    'terraform|tofu apply',
    'pulumi up',
    'kubectl apply|create|replace|patch|scale',
    'helm install|upgrade|rollback',
    'vercel|netlify|fly|flyctl|wrangler|firebase|serverless|cdk|sam deploy',
    'gcloud|aws * deploy',
    'npm|pnpm|yarn|bun run deploy|release',
    'pnpm|yarn|make release',
    'make|yarn deploy',
    'gh workflow run',
    'ansible-playbook',
  ],
  send: [
    'ssh|scp|sftp|mail|mailx|sendmail|mutt',
    'git send-email',
    'gh issue|pr create|comment|review|close|edit',
    'aws s3 cp|sync|mv',
  ],
  destroy: [
    'terraform|tofu|pulumi|cdk destroy',
    'kubectl delete',
    'helm uninstall',
    'aws s3 rm|rb',
    'gh repo|release delete',
    'docker system|volume prune',
    'git filter-branch|filter-repo',
    'git stash clear',
    'shred|mkfs|wipefs|dropdb',
  ],
};

const REHEARSALS = ['--help', '--dry-run', '--dry-run=client', '--dry-run=server', '--dryrun'];
/** Options whose value is free text, which may itself read `--help`. */
const TEXT_OPTION =
  /^-[abcdeHmost]$|^--(?:message|title|body|notes|comment|description|tag|push-option|header|json|command|data(?:-\w+)?)$/;
const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun']);
const SQL_CLIENTS = new Set(['psql', 'mysql', 'mariadb']);

/** What kind of held command this is, if it is one. `isOwn` says whether a path is the agent's to delete. */
export function reachOf(program: Program, isOwn: (path: string) => boolean): HeldAction | null {
  const { name } = program;
  const words = [name, ...subcommandOf(program)];
  if (isRehearsal(program)) return null;
  if (name === 'git' && (words[1] === 'push' || words[1] === 'clean') && hasFlag(words, 'n')) return null;
  const fits = (form: string): boolean =>
    form.includes(name) &&
    form.split(' ').every((choices, at) => choices === '*' || choices.split('|').includes(words[at] ?? ''));
  if (destroys(program, words, isOwn)) return 'destroy';
  if (sends(program)) return 'send';
  return HELD_ACTIONS.find((action) => FORMS[action].some(fits)) ?? null;
}

function isRehearsal({ name, args }: Program): boolean {
  if (args.includes('--no-dry-run')) return false;
  // ssh passes what follows the host to the remote command, and a package manager what follows `--` to the script.
  if (name === 'ssh') return args[0] === '--help';
  const isScript = PACKAGE_MANAGERS.has(name) && !args.includes('publish');
  const options = isScript ? args.filter((arg) => arg !== '--') : args;
  return hasEffectiveFlag(options, REHEARSALS, (option) => TEXT_OPTION.test(option));
}

function destroys({ name, args }: Program, [, verb, ...rest]: string[], isOwn: (path: string) => boolean): boolean {
  if (name === 'rm') return hasFlag(args, 'rR', '--recursive') && !readArguments(args).operands.every(isOwn);
  if (name === 'dd') return args.some((arg) => /^of=\/dev\/(?!null$|stdout$)/.test(arg));
  if (SQL_CLIENTS.has(name)) return args.some((arg) => /\b(?:drop\s+(?:table|database|schema)|truncate)\b/i.test(arg));
  if (name !== 'git') return false;
  if (verb === 'push')
    return hasFlag(rest, 'fd', '--force', '--delete', '--mirror') || rest.some((arg) => /^[+:]|^--force-/.test(arg));
  if (verb === 'clean') return hasFlag(rest, 'f', '--force');
  return (verb === 'reset' && rest.includes('--hard')) || (verb === 'branch' && hasFlag(rest, 'D'));
}
