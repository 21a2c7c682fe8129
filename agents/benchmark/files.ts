// Result files on the disk.
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Scorecard } from '../../evaluation/benchmark/scores.js';
import {
  type Entry,
  formatSubmission,
  parseEarlier,
  type Submission,
} from '../../evaluation/benchmark/submission.js';
import { verifySubmission } from '../../evaluation/benchmark/verify.js';
import { readWith } from '../../files/read.js';
import { cannotWrite, writeAtomically } from '../../files/write.js';

/** `verifySubmission` for the file at `path`. */
export const verifyFile = (path: string): Scorecard => readWith(path, verifySubmission);

/** What the file holds so far, if it is there. It refuses one that cannot take this entry. */
export function openForEntry(path: string, entry: Entry): Submission | undefined {
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, error);
  }
  return existsSync(path) ? readWith(path, (text) => parseEarlier(text, entry)) : undefined;
}

export function saveSubmission(submission: Submission, path: string): void {
  writeAtomically(path, formatSubmission(submission));
}
