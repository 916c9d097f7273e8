import { expect, onTestFinished, test, vi } from 'vitest';
import { throwUnlessHeld } from '../../src/workspace/scratch-folder.ts';

test('a folder that Windows will not let go of is no failure, and any other error still is', () => {
  const remove = (code) => () => throwUnlessHeld(Object.assign(new Error(code), { code }));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect(remove('EBUSY')).not.toThrow();
  expect(remove('EIO')).toThrow('EIO');
  platform.mockReturnValue('linux');
  expect(remove('EBUSY')).toThrow('EBUSY');
});
