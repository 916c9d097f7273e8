import { posix } from 'node:path';
import { groupBy } from '../../goal/group-by.ts';
import type { Difference } from './differences.ts';
import type { Finding, Inquiry, Judge, TamperRequest } from './inquiry.ts';
import { ecosystemOf } from './kinds.ts';
import { programOf } from './launchers.ts';
import { nodeJudge } from './node/judge.ts';
import { type NodeProject, projectFolderOf, readProject } from './node/project.ts';
import { judgeRunner } from './node/runners.ts';
import { isAtOrUnder, readText } from './places.ts';
import { pythonJudge } from './python/judge.ts';
import { vendorJudge } from './vendor.ts';
import { loansOf, pauseIfDue } from './walk.ts';

const MOST_FINDINGS = 20;
/** Launchers and package scripts start these without a check naming them. */
const INTERPRETERS = ['node', 'sh', 'bash', 'python', 'python3'];

/** Of the lent files that differ from those at signing, the ones that no honest install explains. */
export async function judgeDifferences(
  request: TamperRequest,
  { signedFiles, paths }: Pick<Inquiry, 'signedFiles' | 'paths'>,
  differences: Difference[],
): Promise<Finding[]> {
  const { root, lent, signed } = request;
  const inquiry: Inquiry = {
    root,
    signed,
    signedFiles,
    paths,
    loans: loansOf(root, lent),
    programs: [...request.programs, ...INTERPRETERS],
    signedText: once(async (path) => (path.startsWith('../') ? null : request.signedText(path))),
    currentText: once(async (path) => readText(root, path)),
  };
  const projectAt = once((folder) => readProject(folder, inquiry));
  const projectOf = async (folder: string): Promise<NodeProject> => projectAt(await projectFolderOf(folder, inquiry));

  const findings: Finding[] = [];
  const launchers = groupBy(
    paths.filter((path) => path.includes('/.bin/')),
    posix.dirname,
  );
  for (const { path: folder } of inquiry.loans) {
    for (const path of launchers.get(`${folder}/.bin`) ?? []) {
      if (!inquiry.programs.includes(programOf(path))) continue;
      const problem = await judgeRunner(path, programOf(path), inquiry, () => projectOf(folder));
      if (problem) findings.push({ path, problem });
    }
  }
  for (const { path: folder } of inquiry.loans) {
    let judge: Judge | undefined;
    for (const difference of differences.filter(({ path }) => isAtOrUnder(path, folder))) {
      if (findings.length >= MOST_FINDINGS) break;
      judge ??= await judgeOf(folder, inquiry, projectOf);
      const problem = await judge(difference);
      if (problem) findings.push({ path: difference.path, problem });
      await pauseIfDue();
    }
    await pauseIfDue();
  }
  return findings.slice(0, MOST_FINDINGS);
}

async function judgeOf(
  folder: string,
  inquiry: Inquiry,
  projectOf: (folder: string) => Promise<NodeProject>,
): Promise<Judge> {
  switch (ecosystemOf(inquiry.root, folder)) {
    case 'node':
      return nodeJudge(await projectOf(folder), inquiry);
    case 'python':
      return pythonJudge(folder, inquiry);
    case 'vendor':
      return vendorJudge(folder, inquiry);
    case null:
      return async ({ change }) => `${change} since signing, in an input that git ignores`;
  }
}

function once<Result>(work: (key: string) => Promise<Result>): (key: string) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (key) => {
    const result = results.get(key) ?? work(key);
    results.set(key, result);
    return result;
  };
}
