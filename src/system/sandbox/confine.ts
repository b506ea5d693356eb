import type { Command } from '../command.ts';
import type { Rule } from './rules.ts';

/** Turns a command into one that runs under these rules. */
export type Confine = (command: Command, rules: readonly Rule[]) => Command;

export interface Unavailable {
  unavailable: string;
  fix: string;
}

/** A system's means of confinement: the ways to try it, best first, and what to do when none works. */
export interface Mechanism {
  ways: Confine[];
  fix: string;
}
