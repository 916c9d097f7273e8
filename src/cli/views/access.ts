import type { Contract } from '../../goal/contract/contract.ts';
import { type AccessGrants, formatGrantOptions, mergeGrants } from '../../goal/contract/grants.ts';
import type { AccessRequest } from '../../operations/running/grant-access.ts';
import { field, lines, paint } from '../terminal/output.ts';

function renderGrants(grants: AccessGrants): string {
  const { 'allow-net': hosts, 'allow-env': variables, 'allow-read': paths } = mergeGrants(grants);
  return lines(
    hosts && field('Hosts', hosts.map((host) => (host === '*' ? 'the whole network' : host)).join(', ')),
    variables && field('Variables', variables.join(', ')),
    paths && field('Paths', paths.join(', ')),
  );
}

/** A clause for the end of a sentence about the checks. Empty for a contract with the default access. */
export function describeGrants(contract: Contract): string {
  const {
    'allow-net': hosts = [],
    'allow-env': variables = [],
    'allow-read': paths = [],
    'model-keys': keys = [],
  } = contract;
  const clauses = {
    reach: hosts.includes('*') ? ['the whole network'] : hosts,
    get: [...keys, ...variables],
    read: paths,
  };
  return Object.entries(clauses)
    .map(([verb, values]) => (values.length > 0 ? `; they ${verb} ${values.join(', ')}` : ''))
    .join('');
}

export function renderAccessRequest({ needs, hasAgentCode }: AccessRequest): string {
  return lines(
    paint('bold', "The goal's commands appear to need access that they do not have by default:"),
    renderGrants(needs),
    'Code that the agent writes would have this access too.',
    hasAgentCode &&
      'An agent has already changed this code, and may have caused the request. Read `goalseal diff` first.',
  );
}

export function renderRefusedAccess({ slug, needs }: AccessRequest): string {
  return `Not granted. To grant it: goalseal sign ${slug} ${formatGrantOptions(needs)}`;
}
