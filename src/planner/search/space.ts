import type { Meter } from '../meter.ts';
import type { State } from '../state.ts';

const NONE = -1;

/** The states that a search has met, numbered from 0 (the start), each with the step that leads to it. */
export class Space {
  count = 0;
  capacity = 0;
  parent = new Int32Array(0);
  action = new Int32Array(0);
  private states = new Int32Array(0);
  /** Open addressing, at most half full. Holds a node's number plus one. */
  private slots = new Int32Array(0);
  private readonly words: number;

  constructor(
    start: State,
    private readonly meter: Meter,
  ) {
    this.words = start.length;
    this.nodeOf(start, NONE, NONE);
  }

  /** A state met for the first time gets the next number, and is recorded as following `parent` by `action`. */
  nodeOf(state: State, parent: number, action: number): number {
    if (this.count === this.capacity) this.grow();
    const slot = this.slotOf(state, 0);
    if (this.slots[slot] !== 0) return this.slots[slot]! - 1;
    const node = this.count++;
    this.slots[slot] = node + 1;
    this.states.set(state, node * this.words);
    this.parent[node] = parent;
    this.action[node] = action;
    return node;
  }

  read(node: number, into: State): void {
    for (let word = 0; word < this.words; word++) into[word] = this.states[node * this.words + word]!;
  }

  pathTo(end: number): number[] {
    const path: number[] = [];
    for (let node = end; node !== 0; node = this.parent[node]!) path.push(this.action[node]!);
    return path.reverse();
  }

  private slotOf(source: Int32Array, offset: number): number {
    const { words, states, slots } = this;
    let hash = 0;
    for (let word = 0; word < words; word++) {
      hash = Math.imul(hash ^ source[offset + word]!, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hash = Math.imul(hash, 0x85ebca6b);
    const mask = slots.length - 1;
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      if (slots[slot] === 0) return slot;
      const at = (slots[slot]! - 1) * words;
      let word = 0;
      while (word < words && states[at + word] === source[offset + word]) word++;
      if (word === words) return slot;
    }
  }

  private grow(): void {
    const { meter, words } = this;
    this.capacity = Math.max(16, this.capacity * 2);
    this.states = meter.grown(this.states, this.capacity * words);
    this.parent = meter.grown(this.parent, this.capacity);
    this.action = meter.grown(this.action, this.capacity);
    this.slots = meter.grown(this.slots, this.capacity * 2).fill(0);
    for (let node = 0; node < this.count; node++) {
      meter.work(words);
      this.slots[this.slotOf(this.states, node * words)] = node + 1;
    }
  }
}
