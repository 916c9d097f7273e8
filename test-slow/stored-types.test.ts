import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { Chain } from '../src/ledger/chain.ts';
import { ConversationFiles } from '../src/ledger/conversations.ts';
import { Database } from '../src/ledger/database.ts';
import { allEntries, entryWithId } from '../src/ledger/registry.ts';
import { signalsOf } from '../src/ledger/signals.ts';
import { Goal } from '../src/loop/goal.ts';
import { sealOf } from '../src/loop/proof/stored-seal.ts';
import { requirementsIn } from '../src/loop/session/evidence.ts';
import { InstallRecord } from '../src/settings/record.ts';
import { restoreFormat1Home, type StoredHome } from '../test/support/stored-home.ts';

function importType(path: string, name: string) {
  return `import(${JSON.stringify(resolve('src', path))}).${name}`;
}

/** What each reader returns for the data of format 1, with the type that it claims. */
function* readStoredValues(home: StoredHome): Generator<[type: string, value: unknown]> {
  const database = new Database(home.stateDirectory);
  for (const { id } of allEntries(database)) {
    const goal = new Goal(new Chain(database, entryWithId(database, id)), {});
    yield [importType('ledger/registry.ts', 'GoalEntry'), goal.chain.entry];
    for (const event of goal.chain.before(Number.MAX_SAFE_INTEGER, -1)) {
      yield [importType('goal/machine/events.ts', `EventOf<'${event.type}'>`), event];
      if (event.type === 'phase_finished') {
        const { phase, document } = event.outcome;
        yield [importType('goal/state/documents.ts', `Documents['${phase}']`), goal.document(document)];
      }
      if (event.type === 'horizon' && event.entry.kind === 'checked_out') {
        yield [importType('goal/horizon/record.ts', 'HandOff'), goal.document(event.entry.handOff)];
      }
    }
    if (goal.state.signature) {
      yield [`Omit<${importType('checks/seal/seal.ts', 'Seal')}, 'fingerprints'>`, sealOf(goal)];
    } else
      yield [`ReturnType<typeof ${importType('loop/session/evidence.ts', 'requirementsIn')}>`, requirementsIn(goal)];
  }
  for (const { batch } of database.all<{ batch: string }>('SELECT DISTINCT batch FROM signals')) {
    yield [`ReturnType<typeof ${importType('ledger/signals.ts', 'signalsOf')}>`, signalsOf(database, batch)];
  }
  database.close();
  const files = ConversationFiles.of(home.stateDirectory, 'session');
  yield [importType('goal/session/binding.ts', 'Binding'), files.read('binding')];
  yield [importType('goal/session/audit.ts', 'Citation[]'), files.read('cited')];
  yield [importType('goal/session/audit.ts', 'ToolResult[]'), files.results()];
  yield [`NonNullable<${importType('ledger/conversations.ts', "ConversationFiles['turn']")}>`, files.turn];
  const setupRecord = new InstallRecord(home.stateDirectory, join(home.base, 'home', '.gemini'));
  yield [importType('settings/merge.ts', 'Installed'), setupRecord.read()];
}

// Readers cast parsed JSON, so a field that is renamed in a type, or newly required, would be undefined for old data.
// As an object literal, such data does not compile. The fix is an upcast in the reader, or an optional field.
test('data of format 1 has the types that its readers claim', { timeout: 240_000 }, () => {
  const home = restoreFormat1Home();
  const lines = [...readStoredValues(home)].map(
    ([type, value], index) => `export const value${index}: ${type} = ${JSON.stringify(value)};`,
  );
  const path = join(home.base, 'stored-values.ts');
  writeFileSync(path, lines.join('\n'));
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const program = ts.createProgram([path], ts.parseJsonConfigFileContent(config, ts.sys, resolve('.')).options);
  const source = program.getSourceFile(path);
  const errors = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
  expect(lines.length).toBeGreaterThan(200);
  expect([...new Set(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ')))]).toEqual([]);
});
