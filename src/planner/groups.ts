import { ALWAYS, GOAL, Problem } from './problem.ts';
import { has } from './state.ts';

/** Facts in groups such that each action changes one group only. A group is known by one of its facts. */
export class Groups {
  private readonly leader: number[];
  private readonly members: number[][];
  private readonly wanted: Set<number>;
  /** Where each fact stands in the part that was last made of its group. */
  private readonly place: Int32Array;

  constructor(private readonly problem: Problem) {
    this.leader = [...problem.names.keys()];
    this.members = this.leader.map((fact) => [fact]);
    this.wanted = new Set(problem.needs.at(-1));
    this.place = new Int32Array(problem.names.length);
    problem.gives.forEach((given, action) => {
      for (const fact of given) this.join(given[0]!, fact);
      for (const fact of problem.removes[action]!) this.join(given[0]!, fact);
    });
  }

  ofFact(fact: number): number {
    return this.leader[fact]!;
  }

  ofAction(action: number): number {
    return this.leader[this.problem.gives[action]![0]!]!;
  }

  /** Gives the groups that were joined, which are no longer what they were. */
  join(fact: number, other: number): number[] {
    const { leader, members } = this;
    let [large, small] = [leader[fact]!, leader[other]!];
    if (large === small) return [];
    if (members[large]!.length < members[small]!.length) [large, small] = [small, large];
    for (const moved of members[small]!.splice(0)) {
      leader[moved] = large;
      members[large]!.push(moved);
    }
    return [large, small];
  }

  /** A group with nothing wanted of it, and that only one other needs, would join that one a round later. */
  joinSuppliers(): number[] {
    const wantedOf = new Set([...this.wanted].map((fact) => this.ofFact(fact)));
    return this.members.flatMap((facts, group) => {
      if (facts.length === 0 || group <= GOAL || wantedOf.has(group)) return [];
      const users = new Set(
        facts.flatMap((fact) => this.problem.neededBy[fact]!.map((action) => this.ofAction(action))),
      );
      users.delete(group);
      const [user] = users;
      if (users.size !== 1) return [];
      if (wantedOf.has(user!)) wantedOf.add(group);
      return this.join(user!, group);
    });
  }

  /** The groups with a wanted fact that does not hold at the start. */
  withWork(): Set<number> {
    return new Set([...this.wanted].filter((fact) => !has(this.problem.start, fact)).map((fact) => this.ofFact(fact)));
  }

  /** The problem as one group sees it, with all that it needs of others taken for granted. */
  partFor(group: number): { part: Problem; actions: number[] } {
    const { problem, place } = this;
    const own = this.members[group]!.toSorted((a, b) => a - b);
    const facts = [ALWAYS, GOAL, ...own];
    for (let index = 0; index < facts.length; index++) place[facts[index]!] = index;
    const placed = (list: readonly number[]): number[] =>
      list.filter((fact) => this.leader[fact] === group).map((fact) => place[fact]!);
    const actions = [...new Set(own.flatMap((fact) => problem.givenBy[fact]!))].sort((a, b) => a - b);
    const part = new Problem({
      names: facts.map((fact) => problem.names[fact]!),
      facts: placed(own.filter((fact) => has(problem.start, fact))),
      ids: [...actions.map((action) => problem.ids[action]!), problem.ids.at(-1)!],
      needs: [
        ...actions.map((action) => placed(problem.needs[action]!)),
        placed(own.filter((f) => this.wanted.has(f))),
      ],
      gives: [...actions.map((action) => placed(problem.gives[action]!)), [GOAL]],
      removes: [...actions.map((action) => placed(problem.removes[action]!)), []],
      costs: new Float64Array([...actions.map((action) => problem.costs[action]!), 0]),
    });
    return { part, actions };
  }
}
