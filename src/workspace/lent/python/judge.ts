import { posix } from 'node:path';
import { groupBy } from '../../../goal/group-by.ts';
import { type Standing, UNDECLARED, unexplained } from '../declarations.ts';
import type { Difference } from '../differences.ts';
import type { Inquiry, Judge } from '../inquiry.ts';
import { programOf, SHADOWED, scriptText, shapeOf } from '../launchers.ts';
import { readText } from '../places.ts';
import { type Distribution, installedIn, readDistribution } from './distributions.ts';
import { manifestsIn, readDeclarations } from './project.ts';
import { isScaffolding } from './scaffolding.ts';

const BOOKKEEPING = /\.dist-info\/(RECORD|INSTALLER|REQUESTED|direct_url\.json|uv_[a-z]+\.json)$/;
const SCRIPT = /^(bin|Scripts)\/[^/]+$/;
/** Environments come with these, and people upgrade them without saying so. */
const SEEDS = ['pip', 'setuptools', 'wheel'];

export async function pythonJudge(environment: string, inquiry: Inquiry): Promise<Judge> {
  const { root, paths, programs, signed, signedFiles, signedText } = inquiry;
  const distributions: Distribution[] = [];
  for (const found of installedIn(environment, paths)) distributions.push(await readDistribution(root, found));
  const declarations = await readDeclarations(environment, distributions, inquiry);
  const signedVersions = groupBy(installedIn(environment, signedFiles.keys()), ({ name }) => name);

  const isScript = (path: string): boolean => SCRIPT.test(posix.relative(environment, path));
  const isRunner = (path: string): boolean => isScript(path) && programs.includes(programOf(path));

  const standingOf = (owner: Distribution): Standing => {
    const standing = declarations.standing(owner);
    return SEEDS.includes(owner.name) && standing !== 'redeclared' ? 'movable' : standing;
  };

  const mayProvide = async (owner: Distribution, program: string): Promise<boolean> =>
    owner.source === null
      ? SEEDS.includes(owner.name) || declarations.wasDeclared(owner)
      : new RegExp(`(^|["'\\s])${program.replace(/\W/g, '.')}["']? *=`).test(
          await manifestsIn(owner.source, signedText),
        );

  /** The project installed into its own environment: rebuilding it copies its source afresh. */
  const isRebuilt = ({ folder, source }: Distribution, path: string): boolean => {
    if (source === null) return false;
    const inside = posix.relative(posix.dirname(folder), path);
    const isSource = (layout: string): boolean =>
      readText(root, posix.join(source, layout, inside)) === readText(root, path);
    return path.startsWith(`${folder}/`) || ['.', 'src'].some(isSource);
  };

  const judgeFor = async (owner: Distribution, { path, digest, change }: Difference): Promise<string | null> => {
    const standing = standingOf(owner);
    if (isRunner(path) && !(await mayProvide(owner, programOf(path))))
      return `${SHADOWED}: it comes from ${owner.name}`;
    if (standing === 'undeclared') return UNDECLARED;
    // Some builds of Python patch their seeds and leave RECORD as it was.
    const isRecordReliable = !SEEDS.includes(owner.name) || !path.endsWith('.py');
    if (isRecordReliable && owner.files.get(path)?.startsWith(digest) === false)
      return `was edited after ${owner.name} was installed`;
    if (standing === 'redeclared' || isRebuilt(owner, path)) return null;
    const before = signedVersions.get(owner.name);
    if (!before?.some(({ version }) => version === owner.version)) {
      return !before || standing === 'movable' || owner.source !== null ? null : unexplained(change);
    }
    if (isScript(path) && (!isRunner(path) || signed.launchers[path]?.shape === shapeOf(scriptText(root, path))))
      return null;
    return isRunner(path) ? `${SHADOWED}: it was rewritten` : unexplained(change);
  };

  return async (difference) => {
    const { path } = difference;
    if (BOOKKEEPING.test(path) || isScaffolding(environment, difference, inquiry)) return null;
    const owners = distributions.filter(({ files }) => files.has(path));
    const problems = await Promise.all(owners.map((owner) => judgeFor(owner, difference)));
    if (owners.length === 0) return isRunner(path) ? SHADOWED : UNDECLARED;
    if (problems.includes(null)) return null;
    return problems.find((problem) => problem?.startsWith(SHADOWED)) ?? problems[0] ?? null;
  };
}
