import { Refusal } from '../goal/refusal.ts';
import { type Match, withoutOverlaps } from '../guard/rules.ts';
import { getSecretValues } from '../guard/secret-variables.ts';
import { blankOut } from '../guard/secrets.ts';
import { findKnownSecrets } from '../ledger/redaction.ts';

// An agent command is stored for `resume`. Each secret in it is stored as the name of a variable to take it from.

/** `NAME=value`, and `--api-key value` for an option whose last word names a credential. */
const NAMED_VALUE =
  /(?<=^|\s)(?:(?:--)?(?<assigned>[A-Za-z_][\w-]*)=|--(?<option>[\w-]*(?:key|token|secret|password|pass|auth))\s+)(?:'(?<single>[^']+)'|"(?<double>[^"$`]+)"|(?<bare>[^\s'"$`;&|<>()-][^\s'"$`;&|<>()]*))/dgi;
const PLACEHOLDER = /\[redacted value of (\w+)\]/g;
const FALLBACK_VARIABLE = 'GOALSEAL_AGENT_SECRET';

export interface MaskedCommand {
  command: string;
  secrets: string[];
}

function findNamedSecrets(command: string): Match[] {
  return [...command.matchAll(NAMED_VALUE)].flatMap(({ groups = {}, indices }) => {
    const name = groups.assigned ?? groups.option ?? '';
    const [start, end] = indices?.groups?.single ?? indices?.groups?.double ?? indices?.groups?.bare ?? [0, 0];
    const value = command.slice(start, end);
    return getSecretValues(name, value).includes(value) ? { kind: name, start, end } : [];
  });
}

export function maskCommandSecrets(command: string, env: NodeJS.ProcessEnv): MaskedCommand {
  const variables: Record<string, string> = {};
  const matches = withoutOverlaps([...findNamedSecrets(command), ...findKnownSecrets(command, env)]);
  const placeholders = matches.map(({ kind, start, end }, index) => {
    const value = command.slice(start, end);
    // The variable that holds it comes first, so that `resume` in the same shell needs nothing.
    const candidates = [...Object.keys(env).filter((name) => env[name] === value), ...(env[kind] ? [] : [kind])];
    const isUsable = (name: string): boolean => /^[A-Z_][A-Z\d_]*$/.test(name) && (variables[name] ?? value) === value;
    const name = candidates.find(isUsable) ?? `${FALLBACK_VARIABLE}${index === 0 ? '' : `_${index + 1}`}`;
    variables[name] = value;
    return { kind: `value of ${name}`, start, end };
  });
  return { command: blankOut(command, placeholders), secrets: Object.values(variables) };
}

/** The stored `command` with its secrets taken from `env`. */
export function restoreCommandSecrets(command: string, env: NodeJS.ProcessEnv): string {
  const names = new Set([...command.matchAll(PLACEHOLDER)].map(([, name = '']) => name));
  const missingNames = [...names].filter((name) => !env[name]);
  if (missingNames.length === 0) return command.replace(PLACEHOLDER, (_, name: string) => env[name] ?? '');
  const assignments = missingNames.map((name) => `${name}=…`).join(' ');
  throw new Refusal(
    'bad_input',
    `The last --agent-cmd held a secret, which goalseal does not store: ${command}`,
    `Run \`export ${assignments}\` and repeat this command, or pass the whole --agent-cmd again.`,
  );
}
