import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeJsonFile } from './small-files.ts';

/** A goal that was set from a terminal. The next conversation to start in its project takes it up. */
export interface Offer {
  goal: string;
  slug: string;
  root: string;
}

export function allOffers(home: string): Offer[] {
  const folder = join(home, 'offers');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names.flatMap((name) => readJsonFile<Offer>(join(folder, name)) ?? []);
}

export function putOffer(home: string, offer: Offer): void {
  writeJsonFile(join(home, 'offers'), offer.goal, offer);
}

export function dropOffer(home: string, goal: string): void {
  rmSync(join(home, 'offers', goal), { force: true });
}
