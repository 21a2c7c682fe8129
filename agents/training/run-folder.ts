// The names in a run's folder, and finding, reading and clearing such folders.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PacmanGymError } from '../../env/core/errors.js';
import { type Checkpoint, decodeCheckpoint } from './checkpoint.js';

export const RUN_FILES = {
  agent: 'agent.json',
  /** Self-play's team, beside its Pac-Man. */
  ghosts: 'agent-ghosts.json',
  checkpoint: 'checkpoint.bin',
  model: 'model.json',
  weights: 'weights.bin',
  metrics: 'metrics.jsonl',
  events: 'events.out.tfevents.pacman-gym',
  curve: 'curve.svg',
  /** These two lie in a folder of several seeds' runs. */
  seeds: 'seeds.json',
  from: 'from.json',
};

/** An atomic write that is killed leaves the file's name with a number added. */
export function isTemporaryFile(name: string): boolean {
  return Object.values(RUN_FILES).some(
    (file) => name.startsWith(file) && /^\.\d+$/.test(name.slice(file.length)),
  );
}

/** Creates the first of `parent/name-1`, `parent/name-2` and so on that is free. */
export function createNewFolder(parent: string, name: string): string {
  mkdirSync(parent, { recursive: true });
  for (let count = 1; ; count++) {
    const path = join(parent, `${name}-${count}`);
    try {
      mkdirSync(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** The run in `parent` that was saved last. A folder of seeds counts as one run. */
export function findLatestRun(parent: string): string {
  const inside = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));
  const savedAt = (run: string): number => {
    if (existsSync(join(run, RUN_FILES.seeds))) return Math.max(...inside(run).map(savedAt));
    return holdsCheckpoint(run) ? statSync(join(run, RUN_FILES.checkpoint)).mtimeMs : -1;
  };
  const [latest] = (existsSync(parent) ? inside(parent) : [])
    .filter((run) => savedAt(run) >= 0)
    .sort((a, b) => savedAt(b) - savedAt(a));
  if (!latest)
    throw new PacmanGymError(`There is no run in ${parent} to resume. Name its folder with --out.`);
  return latest;
}

export const holdsCheckpoint = (folder: string): boolean => existsSync(join(folder, RUN_FILES.checkpoint));

export function readCheckpoint(folder: string): Checkpoint {
  if (!holdsCheckpoint(folder)) {
    throw new PacmanGymError(
      `There is no checkpoint in ${folder}. Check the path, or leave out --resume to start.`,
    );
  }
  const path = join(folder, RUN_FILES.checkpoint);
  return decodeCheckpoint(readFileSync(path), path);
}

export function refuseUsedFolder(folder: string): void {
  const taken = Object.values(RUN_FILES).filter((name) => existsSync(join(folder, name)));
  if (taken.length === 0) return;
  throw new PacmanGymError(
    taken.includes(RUN_FILES.checkpoint) || taken.includes(RUN_FILES.seeds)
      ? `${folder} already holds a run. Add --resume to go on with it, or --overwrite to replace it, or choose another --out.`
      : `${folder} already holds ${taken[0]}. Add --overwrite to replace it, or choose another --out.`,
  );
}

export function removeRunFiles(folder: string): void {
  for (const name of Object.values(RUN_FILES)) rmSync(join(folder, name), { force: true });
}
