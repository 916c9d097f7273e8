import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { OwnGit } from '../../workspace/own-git.ts';
import type { Project } from '../project.ts';

/** The key that was named, or else the one with which git signs. */
export async function keyOf({ caller: { cwd, env } }: Project, named: string | undefined): Promise<string> {
  const setting = (name: string): Promise<string> =>
    new OwnGit(cwd, env).line(['config', name], { accept: () => true });
  const key = named ?? ((await setting('gpg.format')) === 'ssh' ? await setting('user.signingkey') : '');
  if (key)
    return resolve(
      cwd,
      key.replace(/^~(?=[/\\])/, () => env.HOME ?? homedir()),
    );
  throw new Refusal(
    'bad_input',
    'Workers heed only what is signed, and no key is named.',
    'Add --key ~/.ssh/id_ed25519.',
  );
}
