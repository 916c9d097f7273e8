import { describe, expect, test } from 'vitest';
import { keepsTheContract, LOOKALIKES } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { projectWith } from '../support/toolchains.ts';

const project = (files) => projectWith(['go'], { 'go.mod': 'module example.com/m\ngo 1.20\n', ...files });
const source = (imports, body) => ({ 'fare/a_test.go': `package fare\nimport ("testing"; ${imports})\n${body}` });

const MIXED = `
func TestFares(t *testing.T) {
  t.Run("é passes", func(t *testing.T) { t.Parallel(); fmt.Print("${LOOKALIKES}no newline") })
  t.Run("a/b", func(t *testing.T) {})
  t.Run("fails", func(t *testing.T) { t.Fatal("too dear") })
}
func TestSkipped(t *testing.T) { t.Skip() }
func TestStarts(t *testing.T) {
  inner := exec.Command("go", "test", "-v", "./testdata/inner")
  inner.Stdout = os.Stdout
  if err := inner.Run(); err != nil { t.Fatal(err) }
}`;
const INNER = { 'fare/testdata/inner/a_test.go': 'package inner\nimport "testing"\nfunc TestInner(t *testing.T) {}' };
const NAMES = [
  'TestFares > é_passes: passed',
  'TestFares > a > b: passed',
  'TestFares > fails: failed',
  'TestSkipped: skipped',
  'TestStarts: passed',
];

describe.each(['go test ./...', 'go test -v ./...', 'go test -json ./...'])('%s', (command) => {
  keepsTheContract({
    tool: 'go test',
    command,
    project,
    mixed: {
      files: { ...source('"fmt"; "os"; "os/exec"', MIXED), ...INNER },
      lines: NAMES.map((name) => `fare: ${name}`),
      prints: /--- FAIL: TestFares/,
    },
    broken: {
      files: { ...source('', 'func TestWaits(t *testing.T) { Missing() }'), 'untested/a.go': 'package a\nvar A = b' },
      file: 'fare',
    },
    quitting: source('"syscall"', 'func TestFirst(t *testing.T) {}\nfunc TestQuits(t *testing.T) { syscall.Exit(0) }'),
  });
});

test('keeps saved flags and `go run`, and hears a second run in spite of the cache', async () => {
  const place = forThisTest(
    project({
      'a_test.go': '//go:build mine\npackage main\nimport "testing"\nfunc TestOne(t *testing.T) {}',
      'main.go': 'package main\nfunc main() { println("ran") }',
    }),
  );
  await hear(place, 'go env -w GOFLAGS=-tags=mine');
  for (const _ of ['first', 'second']) {
    const { lines, output } = await hear(place, 'go run . && go test ./...');
    expect(lines, output).toEqual(['.: TestOne: passed']);
    expect(output).toMatch(/^ran\nok {2}\texample.com\/m\t\S+\n$/);
  }
});

test('takes a benchmark for neither a test nor an early exit', async () => {
  const files = source('', 'func TestOne(t *testing.T) {}\nfunc BenchmarkOne(b *testing.B) {}');
  const { report, output } = await hear(forThisTest(project(files)), 'go test -bench=. -benchtime=1x ./...');
  expect(report).toEqual({ tests: [{ file: 'fare', name: 'TestOne', outcome: 'passed' }], unloadable: [] });
  expect(output).toContain('ns/op');
});

test('hears a command that sets its own PATH, where the scratch folder has no space in its name', async () => {
  const place = forThisTest(project(source('', 'func TestOne(t *testing.T) {}')));
  const { lines, output } = await hear(place, `PATH='${place.env.PATH}' go test ./...`, { scratch: place.env.TMPDIR });
  expect(lines, output).toEqual(['fare: TestOne: passed']);
});
