import type { VNode } from 'preact';
import type { PendingChanges } from '../../../checks/seal/pending.ts';
import type { Criterion } from '../../../goal/contract/contract.ts';
import { budgetText, unwrittenText, withheldText } from '../../../goal/views/preview-words.ts';
import type { Question } from '../../questions.ts';
import { Test } from '../goal/criteria.tsx';
import { Caution, Facts } from '../parts/notices.tsx';
import { Patch } from '../parts/patch.tsx';

export function signing({ preview, changes }: Extract<Question, { kind: 'sign' }>): VNode {
  const { root, contract, terms, isolation, unwritten, withheld, questions, amendment } = preview;
  const { $schema: _, objective, criteria, budget: __, scope, ...others } = contract;
  return (
    <>
      {changes === '' && <p>The contract has not changed since it was signed.</p>}
      {changes && <Patch text={changes} label="Changed since it was signed" />}
      {amendment && adoption(amendment.adopts)}
      <Facts
        of={{
          Project: root,
          Objective: objective,
          'Done when': setting(criteria),
          Protected: preview.protected.join('\n') || 'Nothing',
          Unwritten: unwritten[0] && unwrittenText(unwritten),
          Scope: scope?.join(', ') ?? 'The whole project',
          Budget: budgetText(terms),
          Withheld: withheld[0] && withheldText(withheld),
          'Checks run': isolation.sandbox && `In a sandbox (${isolation.sandbox})`,
          // Signing lets every command in the file run, so no key may go unshown.
          ...Object.fromEntries(Object.entries(others).map(([key, value]) => [key, setting(value)])),
          'Ask yourself': questions.join('\n'),
        }}
      />
      {!isolation.sandbox && <Caution>The checks will run with your rights and no sandbox.</Caution>}
    </>
  );
}

function setting(value: unknown): VNode | string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value))
    return (
      <div class="moments">
        {value.map((item, at) => (
          <div key={at}>{setting(item)}</div>
        ))}
      </div>
    );
  if ('id' in value) {
    return (
      <p class="line">
        <strong>{String(value.id)}</strong> <Test criterion={value as Criterion} />
      </p>
    );
  }
  return <Facts of={Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, setting(inner)]))} />;
}

export function adoption({ files, patch, ignored, tests }: PendingChanges): VNode {
  return (
    <>
      {files.length > 0 && <Caution>These changes to protected files will count from now on.</Caution>}
      {files.length > 0 && <Patch text={patch} label="Changes to protected files" />}
      {ignored.length > 0 && <Caution>These ignored files will count as they now stand: {ignored.join(', ')}</Caution>}
      {tests.length > 0 && <Caution>These tests will no longer have to run: {tests.join(', ')}</Caution>}
    </>
  );
}
