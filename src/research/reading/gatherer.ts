import { messageOf } from '../../goal/refusal.ts';
import { filesOf } from '../../tools/index/files.ts';
import type { Desk } from '../desk.ts';
import type { Source } from '../records/record.ts';
import { recordShelf } from '../records/shelf.ts';
import { bestPassages, type Passage, passagesOf } from './passages.ts';
import { filesAbout, isDecision, type ProjectFiles, readingOf, readProject } from './project-files.ts';
import { notesAbout, shelvedAbout, storedReading } from './stored.ts';

/** Searches every kind of source at once, and puts what it finds in the library. */
export class Gatherer {
  #files: Promise<ProjectFiles> | undefined;
  readonly #passages = new Map<Source, Passage[]>();

  constructor(private readonly desk: Desk) {}

  /** `breadth` is how many it takes from each kind of source. */
  async search(question: string, breadth: number): Promise<void> {
    const { run, library } = this.desk;
    if (!run.mayBegin(`Search for: ${question}`)) return;
    const failed =
      (name: string) =>
      (error: unknown): void =>
        library.note(`${name} could not be searched: ${messageOf(error)}`);
    await Promise.all([
      this.#web(question, breadth),
      this.#project(question, breadth).catch(failed('The project')),
      this.#memory(question, breadth).catch(failed('Memory')),
    ]);
    // Last, since a page that was read just now takes the place of its stored copy.
    await this.#earlier(question).catch(failed('Earlier research'));
  }

  /** Reads a page or a file of the project that a model named. */
  async open(place: string): Promise<Source | undefined> {
    const { library, web } = this.desk;
    const known = library.sources.get(place);
    if (known) return known;
    if (/^https?:/i.test(place)) return (await web?.read(place))?.source;
    const files = await this.#projectFiles();
    return files.has(place) ? this.#addFile(files, place) : undefined;
  }

  /** From all that the run has read so far. */
  passagesFor(question: string, most: number): Passage[] {
    // In a fixed order, so that the ranking does not depend on which server answered first.
    const sources = [...this.desk.library.sources.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    for (const source of sources) if (!this.#passages.has(source)) this.#passages.set(source, passagesOf(source));
    return bestPassages(
      sources.flatMap((source) => this.#passages.get(source) ?? []),
      question,
      most,
    );
  }

  /** One file that can't be read does not end the search of the others. */
  #addFile(files: ProjectFiles, path: string): Source | undefined {
    const { library } = this.desk;
    try {
      return library.add(readingOf(files, path));
    } catch (error) {
      library.note(`${path} was not read: ${messageOf(error)}.`);
      return undefined;
    }
  }

  #projectFiles(): Promise<ProjectFiles> {
    this.#files ??= filesOf(this.desk.context).then((listing) => readProject(this.desk, listing));
    return this.#files;
  }

  async #web(question: string, breadth: number): Promise<void> {
    const { web } = this.desk;
    const hits = (await web?.search(question)) ?? [];
    await Promise.all(hits.slice(0, breadth).map(({ url, time }) => web?.read(url, { time })));
  }

  async #project(question: string, breadth: number): Promise<void> {
    const files = await this.#projectFiles();
    const paths = filesAbout(files, question);
    for (const kind of [true, false]) {
      const best = paths.filter((path) => isDecision(path) === kind).slice(0, breadth);
      for (const path of best) this.#addFile(files, path);
    }
  }

  async #memory(question: string, breadth: number): Promise<void> {
    for (const note of (await notesAbout(this.desk.context, [question], breadth)).flat()) this.desk.library.add(note);
  }

  async #earlier(question: string): Promise<void> {
    const { context, library } = this.desk;
    const shelf = recordShelf(context);
    for (const entry of (await shelvedAbout(shelf, [question], 3)).flat().flatMap(({ sources }) => sources)) {
      // The project and memory are searched as they are now.
      if (entry.kind !== 'web' && entry.kind !== 'document') continue;
      if ([...library.sources.values()].some(({ place }) => place === entry.place)) continue;
      const reading = storedReading(shelf, entry);
      if (reading) library.add(reading);
    }
  }
}
