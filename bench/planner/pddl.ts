import type { Task } from '../../src/planner/task.ts';

const atoms = (facts: readonly string[] = []) => facts.map((fact) => `(${fact})`).join(' ');

/** The same ground task, for another planner. Names must be PDDL names, and costs whole. */
export function pddl({ facts, want, actions }: Task) {
  const named = actions.flatMap(({ needs = [], gives = [], removes = [] }) => [...needs, ...gives, ...removes]);
  const operators = actions.map(
    ({ id, needs, gives, removes = [], cost = 1 }) => `(:action ${id} :parameters () :precondition (and ${atoms(needs)})
      :effect (and ${atoms(gives)} ${atoms(removes.map((fact) => `not (${fact})`))} (increase (total-cost) ${cost})))`,
  );
  return {
    domain: `(define (domain task) (:requirements :strips :action-costs)
      (:predicates ${atoms([...new Set([...facts, ...want, ...named])])})
      (:functions (total-cost) - number) ${operators.join('\n')})`,
    problem: `(define (problem task) (:domain task) (:init ${atoms(facts)} (= (total-cost) 0))
      (:goal (and ${atoms(want)})) (:metric minimize (total-cost)))`,
  };
}
