import { type Contract, contractSchema } from '../goal/contract/contract.ts';
import { Refusal } from '../goal/refusal.ts';
import { parseYamlFile } from '../goal/yaml/file.ts';
import { digestOf } from '../ledger/digest.ts';
import { readGoalFile } from '../workspace/goal-folder.ts';
import { goalFileName } from '../workspace/project.ts';

export interface GoalFile {
  contract: Contract;
  fileDigest: string;
}

export function loadGoalFile(root: string, slug: string, bytes = readGoalFile(root, slug)): GoalFile {
  const name = goalFileName(slug);
  if (!bytes)
    throw new Refusal('not_found', `${name} does not exist.`, 'Put it back, or make a goal with `goalseal new`.');
  const { $schema: _, ...contract } = parseYamlFile(bytes, name, contractSchema);
  return { contract, fileDigest: digestOf(bytes) };
}
