import { draftSeal } from '../../checks/seal/draft.ts';
import { findUnsignedOutsideFiles } from '../../checks/seal/outside-files.ts';
import type { Site } from '../../checks/site.ts';
import { commandCriteria } from '../../goal/contract/terms.ts';
import { EnclosingRepository } from '../../workspace/enclosing-repository.ts';
import { Repository } from '../../workspace/repository.ts';

/** The protected files outside the project that differ from `commit`. Paths are from the project. */
export async function compareOutsideFiles(
  site: Site,
  snapshot: string,
  commit: string | undefined,
): Promise<{ paths: string[]; patch: string }> {
  const repository = commit && (await EnclosingRepository.find(site.root, site.env));
  if (!repository) return { paths: [], patch: '' };
  // `new-tests` keeps the draft from refusing a test that only the branch has.
  const criteria = commandCriteria(site.contract.criteria).map((criterion) => ({ ...criterion, 'new-tests': true }));
  const { outside } = await draftSeal(
    { ...site, contract: { ...site.contract, criteria } },
    snapshot,
    async () => null,
  );
  if (!outside) return { paths: [], patch: '' };

  const changes = await repository.listChanges(commit);
  const manifests = { ...outside.manifests };
  for (const path of changes.filter((it) => Object.hasOwn(manifests, it))) {
    manifests[path] = (await new Repository(repository.top).fileAt(commit, path))?.toString() ?? '';
  }
  const paths = [
    ...changes.filter((path) => Object.hasOwn(outside.digests, path)),
    ...(await findUnsignedOutsideFiles(site, { ...outside, manifests })),
  ];
  return repository.describeChanges(commit, paths);
}
