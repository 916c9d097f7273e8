import { plan } from '../../operations/planning/plan.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';
import { mermaidView, planView } from '../views/plan.ts';

export function planCommand(slug: string | undefined, { mermaid }: { mermaid?: true }): void {
  const outlook = plan(project(), slug);
  result(outlook, mermaid ? mermaidView : planView);
  process.exitCode = outlook.impasse ? 1 : 0;
}
