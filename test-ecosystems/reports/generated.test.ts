import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOOKALIKES } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { projectWith } from '../support/toolchains.ts';

// A compiler is slow to start, so one run holds every sample.
const SUITE = fc
  .sample(
    fc.record({
      path: fc.array(fc.stringMatching(/^n[a-z0-9_é]{0,6}$/), { minLength: 1, maxLength: 3 }),
      outcome: fc.constantFrom('passed', 'failed', 'skipped'),
      noise: fc.constantFrom('', LOOKALIKES, 'no newline', '--- FAIL: Test0 (0.00s)\\n', 'failed t0\\n'),
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: 80 },
  )
  .map((sample, at) => ({ ...sample, at }));

test('go test is heard as a generated suite was written', async () => {
  const source = SUITE.map(({ path, outcome, noise, at }) => {
    const body = `fmt.Print("${noise}"); ${{ passed: '', failed: 't.Fail()', skipped: 't.Skip()' }[outcome]}`;
    const nested = path.reduceRight((inner, name) => `t.Run("${name}", func(t *testing.T) { ${inner} })`, body);
    return `func Test${at}(t *testing.T) { ${at % 2 ? 't.Parallel();' : ''} ${nested} }`;
  });
  const files = {
    'go.mod': 'module m\ngo 1.20\n',
    'a_test.go': `package m\nimport ("fmt"; "testing")\n${source.join('\n')}`,
  };
  const { lines } = await hear(forThisTest(projectWith(['go'], files)), 'go test ./...');
  expect(lines).toEqual(SUITE.map(({ path, outcome, at }) => `.: Test${at} > ${path.join(' > ')}: ${outcome}`).sort());
});

test('cargo test is heard as a generated suite was written', async () => {
  const source = SUITE.map(({ path, outcome, noise, at }) => {
    const body = `print!("${noise}"); assert!(${outcome !== 'failed'});`;
    const item = `#[test] ${outcome === 'skipped' ? '#[ignore = "not ok"]' : ''} fn t${at}() { ${body} }`;
    return [`m${at}`, ...path].reduceRight((inner, name) => `mod ${name} { ${inner} }`, item);
  });
  const files = {
    'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': source.join('\n'),
  };
  const { lines } = await hear(forThisTest(projectWith(['cargo'], files)), 'cargo test --lib -- --nocapture');
  const nameOf = ({ path, at }) => ['m', `m${at}`, ...path, `t${at}`].join(' > ');
  expect(lines).toEqual(SUITE.map((each) => `m: ${nameOf(each)}: ${each.outcome}`).sort());
});
