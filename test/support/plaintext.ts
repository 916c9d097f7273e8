import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** The files and git object stores under `directory` that hold `text`. */
export function findPlaintext(directory: string, text: string) {
  return readdirSync(directory, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    const isStore = entry.isDirectory() && existsSync(join(path, 'HEAD')) && existsSync(join(path, 'objects'));
    const args = [`--git-dir=${path}`, 'cat-file', '--batch-all-objects', '--batch'];
    const content = isStore
      ? execFileSync('git', args, { maxBuffer: Infinity })
      : entry.isFile()
        ? readFileSync(path)
        : '';
    return content.includes(text) ? relative(directory, path) : [];
  });
}
