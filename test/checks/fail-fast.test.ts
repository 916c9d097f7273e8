import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toFailFastScript } from '../../src/checks/fail-fast.ts';
import { holds } from '../support/property.ts';

function runScript(command: string, isOutputUsed = false) {
  const script = toFailFastScript(command, { isOutputUsed });
  const { status, stdout } = spawnSync('/bin/sh', ['-c', script], { encoding: 'utf8', input: '' });
  return { status, stdout };
}

describe('toFailFastScript', () => {
  test.each([
    'sh -c "exit 3"\necho after',
    'sh -c "exit 3"; echo after',
    'sh -c "exit 3"\necho "status: $?"',
    'sh -c "exit 3" | head -n 5',
    'sh -c "exit 3" && echo next # comment\n\necho after',
    'false || sh -c "exit 3"\necho after',
    'for code in 3 0; do sh -c "exit $code"; done',
    'if true; then\n  sh -c "exit 3"\n  echo after\nfi >&1',
    'case x in\n  x) sh -c "exit 3" ;;\nesac\necho after',
    '(cd / && sh -c "exit 3"\necho inner)\necho after',
    'sh <<EOF\nexit 3\nEOF\necho after',
    'value=$(sh -c "exit 3")\necho after',
    'sh -c "exit 3" 2>&1 | tee /dev/null | tail -n 1',
    'true && sh -c "exit 3" | cat && echo after',
    'cd / && for code in 3 0; do sh -c "exit $code"; done',
    'true && { sh -c "exit 3"; echo inner; } && echo after',
    'printf "3\\n0\\n" | while read code; do sh -c "exit $code"; done',
    '(sh -c "exit 3"; echo inner) | tail -n 1',
    'sh -c "exit 3"\nstatus=$?\ntrue\nexit $status',
  ])('exits with the status of the failing step of %j', (command) => {
    expect(runScript(command)).toEqual({ status: 3, stdout: '' });
  });

  test('fails on a negated command that succeeds', () => {
    expect(runScript('! true\necho after')).toEqual({ status: 1, stdout: '' });
  });

  test.each([
    'grep TODO /dev/null\necho after',
    'grep TODO /dev/null > /dev/null\necho after',
    'found=$(grep -q TODO /dev/null)\necho after',
    'found=$(grep TODO /no/such/file)\necho after',
    'found=$(echo a | grep a | false)\necho after',
  ])('fails on the search in %j, and names its line', (command) => {
    const script = toFailFastScript(`true\n${command}`, { isOutputUsed: false });
    const { status, stderr } = spawnSync('/bin/sh', ['-c', script], { encoding: 'utf8' });
    expect(status).toBeGreaterThan(0);
    expect(stderr).toContain('stopped at a failed step on line 2');
  });

  test.each([
    'count=$(grep -c TODO /dev/null)\ntest "$count" = 0 && echo after',
    'found="$(echo a | grep -E \'b|c\')"; test -z "$found" && echo after',
    'file=$(mktemp)\ngrep TODO /dev/null > "$file"\nrm "$file"\necho after',
    'for name in a b; do grep -q TODO /dev/null && found=1; done\necho after',
    'sleep 9 &\nkill $!\nwait $!\necho after',
    '{ false; false; } || echo after',
    '{ false; echo after; } | grep after',
    'false || true\necho after',
    'yes after | head -n 1',
    '[ -f /no/such/file ] && . /no/such/file\necho after',
    'false && { echo found; exit 1; }\necho after',
    'rm /no/such/file; echo after',
    'false\ntest $? = 1\necho after',
    'false &\necho after',
    'set +e\nfalse\necho after',
    'if false; then echo no; fi\necho after',
    'for try in 1 2; do test $try = 2 && break; done\necho after',
    'while false; do :; done\necho after',
    'isSet() { false; true; }\nisSet\necho after',
    'echo é >/dev/null\necho "after" | tail -n 1',
    'cat <<EOF | cat\nafter\nEOF',
  ])('lets the handled failure in %j pass', (command) => {
    expect(runScript(command)).toEqual({ status: 0, stdout: 'after\n' });
  });

  test('keeps `;` and pipes as they are for a command whose output is read, and still stops at a failing line', () => {
    expect(runScript('false; sh -c "echo 7; exit 1" | tail -n 1', true)).toEqual({ status: 0, stdout: '7\n' });
    expect(runScript('false\necho 7', true)).toEqual({ status: 1, stdout: '' });
  });

  test('joins lines with && for cmd.exe', () => {
    const script = toFailFastScript('npm test\r\n\r\n  npm run lint\n', { isOutputUsed: false, platform: 'win32' });
    expect(script).toBe('npm test && npm run lint');
  });

  test('runs any list of steps up to its first failure', () => {
    const step = fc.record({
      code: fc.constantFrom(0, 0, 2, 5),
      form: fc.constantFrom('#', '# && true', '( # )', '{ #; }', '# | cat', 'for i in 1; do #; done'),
      separator: fc.constantFrom('\n', '; ', '\n\n# note\n'),
    });
    holds(
      fc.property(fc.array(step, { minLength: 1, maxLength: 4 }), (steps) => {
        const lines = steps.map(({ code, form, separator }, index) => {
          return form.replace('#', `sh -c 'printf ${index}; exit ${code}'`) + separator;
        });
        const failedIndex = steps.findIndex(({ code }) => code !== 0);
        const stdout = '0123'.slice(0, failedIndex === -1 ? steps.length : failedIndex + 1);
        expect(runScript(lines.join(''))).toEqual({ status: steps[failedIndex]?.code ?? 0, stdout });
      }),
      40,
    );
  });
});
