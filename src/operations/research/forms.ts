import { Refusal } from '../../goal/refusal.ts';
import { digestOf } from '../../ledger/digest.ts';
import { Drafts } from '../../research/records/drafts.ts';
import { plainReportOf } from '../../research/records/report.ts';
import { saveDraft } from '../../research/records/store.ts';
import type { HostContext } from '../session/tools/goal-tools.ts';
import { Question } from '../session/visit.ts';

/** Returns only once the person has said yes to this very `message`, in their host's form. */
function requireYes({ seat }: HostContext, message: string, inTerminal: string, onNo?: () => void): void {
  if (seat.visit.attended === false) {
    throw new Refusal(
      'person_only',
      'Nobody is there to ask.',
      `The user can run \`goalseal research ${inTerminal}\`.`,
    );
  }
  const code = digestOf(`${seat.visit.id}\n${message}`);
  if (seat.confirmed !== code) throw new Question(message, code, onNo);
}

export function askForWeb(context: HostContext): string {
  requireYes(context, 'May the next research or dossier send searches to the web, and read public pages?', 'allow');
  new Drafts(context).leaveConsent({ allow: [] });
  return 'The next research or dossier may use the web.';
}

export async function askToSave(context: HostContext, id: string): Promise<string> {
  const files = await saveDraft(context, id, async (record) => {
    const message = `${plainReportOf(record, 'report')}\n\nSave this record? No deletes it.`;
    requireYes(context, message, `accept ${id}`, () => new Drafts(context).remove(id));
  });
  return `Saved in ${files.join(' and ')}.`;
}
