import { type Contradiction, type Finding, GRADES } from '../records/record.ts';
import type { Claim } from './claims.ts';
import { type Grounds, gradeOf, settle, type Weight, weigh } from './grades.ts';
import { grouped } from './grouped.ts';
import { compare, type Statement, statementOf } from './statements.ts';

const MOST_QUOTES = 12;

/** What a model, or an earlier record, says about claims. The runtime still weighs them. */
export interface Links {
  same: Claim[][];
  opposed: Claim[][];
}

export interface CrossCheck {
  findings: Finding[];
  contradictions: Contradiction[];
  /** The finding that each claim became part of, unless a contradiction leaves that in doubt. */
  undisputed: Map<Claim, Finding>;
}

interface Entry {
  members: Claim[];
  weight: Weight;
  finding: Finding;
}

/** Merges the claims that agree, grades them, settles contradictions, and ranks what results. */
export function crossCheck(claims: readonly Claim[], links: Links, grounds: Grounds): CrossCheck {
  const statements = new Map(claims.map((claim) => [claim, statementOf(claim.claim)]));
  const verdict = (a: Claim, b: Claim): ReturnType<typeof compare> =>
    compare(statements.get(a) as Statement, statements.get(b) as Statement);
  const linked = (lists: Claim[][], a: Claim, b: Claim): boolean =>
    lists.some((list) => list.includes(a) && list.includes(b));
  const clash = (a: Claim, b: Claim): boolean =>
    verdict(a, b) === 'contradict' || (verdict(a, b) === null && linked(links.opposed, a, b));
  const anyClash = (some: Claim[], others: Claim[]): boolean => some.some((a) => others.some((b) => clash(a, b)));

  const agree = (a: Claim, b: Claim): boolean => verdict(a, b) === 'agree';
  const entries = grouped(claims, (a, b) => agree(a, b) || linked(links.same, a, b))
    // Calling two claims the same must not hide that they contradict each other.
    .flatMap((group) => (anyClash(group, group) ? grouped(group, agree) : [group]))
    .map((members) => entryOf(members, grounds));

  const disputes = entries.flatMap((one, at) =>
    entries
      .slice(at + 1)
      .filter((other) => anyClash(one.members, other.members))
      .map((other) => ({ one, other, ...settle(one.weight, other.weight) })),
  );
  const doubted = new Map<Entry, string>();
  for (const { one, other, lead, settledBy } of disputes) {
    if (lead !== 0) doubted.set(lead > 0 ? other : one, `contradicted, and outweighed on ${settledBy}`);
    else for (const side of [one, other]) doubted.set(side, doubted.get(side) ?? 'contradicted, and unresolved');
  }
  for (const [{ finding }, why] of doubted) Object.assign(finding, { grade: 'low', why });

  const findings = entries
    .map(({ finding }) => finding)
    .sort((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade));
  for (const [at, finding] of findings.entries()) finding.id = `F${at + 1}`;
  const standing = entries.filter((entry) => !doubted.has(entry));
  return {
    findings,
    contradictions: disputes.map(({ one, other, lead, settledBy }) => {
      const [first, second] = lead < 0 ? [other.finding.id, one.finding.id] : [one.finding.id, other.finding.id];
      return { sides: [first, second], winner: lead === 0 ? null : first, settledBy };
    }),
    undisputed: new Map(standing.flatMap(({ members, finding }) => members.map((claim) => [claim, finding]))),
  };
}

function entryOf(members: Claim[], grounds: Grounds): Entry {
  const distinct = new Map(members.flatMap(({ evidence }) => evidence).map((one) => [one.source + one.quote, one]));
  const merged = { claim: members[0]?.claim ?? '', evidence: [...distinct.values()].slice(0, MOST_QUOTES) };
  const weight = weigh(merged, grounds);
  return { members, weight, finding: { id: '', ...merged, ...gradeOf(weight) } };
}
