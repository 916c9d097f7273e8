import type { Visit } from '../observer.ts';

export async function read({ source, target, answers, findings }: Visit): Promise<void> {
  const answer = Object.hasOwn(answers, source.id) ? answers[source.id]?.trim() : undefined;
  if (!answer) throw new Error(`nobody has answered: ${target}`);
  findings.state({ key: `ask ${target}`, where: 'a person', title: target, text: answer });
}
