// Makes each write of a command fail in turn.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const [MAIN, FULL_DISK] = [resolve('dist/cli/main.js'), pathToFileURL('test/cli/full-disk.mjs').href];

function run(cwd: string, command: string, failingWrite = Infinity) {
  mkdirSync(cwd, { recursive: true });
  const env = { ...process.env, FAILING_WRITE: String(failingWrite) };
  return spawnSync(process.execPath, ['--import', FULL_DISK, MAIN, ...command.split(' ')], {
    cwd,
    env,
    encoding: 'utf8',
  });
}

const filesIn = (folder: string): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name.includes('.'))
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );

/** Runs `command` in copies of the folder `old`. For each write: the file that the error names, and what is left. */
function* failEachWrite(old: string, command: string) {
  for (let write = 0; ; write++) {
    const folder = `${old}-${write}`;
    cpSync(old, folder, { recursive: true });
    const { status, stderr } = run(folder, command, write);
    if (!stderr.includes('THE DISK IS FULL')) return expect(status).toBe(0);
    expect(status).toBe(1);
    const [, named] = /^error: Cannot write (\S+) \(ENOSPC/m.exec(stderr) ?? [];
    yield { named, folder, files: filesIn(folder) };
  }
}

const SAVED = ['curve.svg', 'model.json', 'weights.bin', 'agent.json', 'checkpoint.bin'];
const [METRICS, EVENTS] = ['metrics.jsonl', 'events.out.tfevents.pacman-gym'];

test('train leaves the run as it was, whichever write fails, and it resumes', () => {
  const old = path('train');
  run(
    old,
    'train --out . --env PacMan-Tiny-v0 --max-steps 9 --hyper games=1 --hyper hidden=[4] --eval-episodes 0 --steps 32',
  );
  const before = filesIn(old);
  const resume = 'train --out . --resume --steps 64';
  const failures = [...failEachWrite(old, resume)];
  // It writes every file on starting, then logs its one round, and saves.
  const start = [EVENTS, METRICS, ...SAVED];
  expect(failures.map(({ named }) => named)).toEqual([...start, METRICS, EVENTS, ...SAVED]);

  for (const { files } of failures.slice(0, start.length)) expect(files).toEqual(before);
  const [started, ...later] = failures.slice(start.length);
  expect(started.files[METRICS]).toBe(before[METRICS]);
  expect(JSON.parse(started.files['agent.json']).training.steps).toBe(32);
  for (const { named, files } of later) {
    expect(Object.keys(files)).toEqual(Object.keys(before));
    for (const name of SAVED) expect(files[name]).toBe(started.files[name]);
    if (named === EVENTS) expect(files[EVENTS]).toHaveLength(before[EVENTS].length);
  }

  const agents = [old, later.at(-1)!.folder].map((folder) => {
    expect(run(folder, resume).status).toBe(0);
    return filesIn(folder)['agent.json'];
  });
  expect(agents[1]).toBe(agents[0]);
}, 300_000);

test("train leaves a folder of seeds that resumes, if one of that folder's own writes fails", () => {
  const old = path('seeds');
  run(old, 'train --out . --algo q --env PacMan-Tiny-v0 --seeds 1 --episodes 1 --eval-episodes 0');
  const resume = 'train --out . --resume --episodes 2';
  const own = ['seeds.json', 'curve.svg'];
  const before = filesIn(old);
  const failures = [...failEachWrite(old, resume)].filter(({ named }) => own.includes(named));
  expect(failures.map(({ named }) => named)).toEqual(['seeds.json', 'curve.svg', 'seeds.json']);
  expect(failures.map(({ files }) => JSON.parse(files['seeds.json']).finished)).toEqual([1, 0, 0]);
  expect(failures[1].files['curve.svg']).toBe(before['curve.svg']);
  expect(run(failures[2].folder, resume).status).toBe(0);
  expect(JSON.parse(filesIn(failures[2].folder)['seeds.json']).finished).toBe(1);
}, 300_000);

test('eval leaves each old file whole, whichever write fails', () => {
  const old = path('eval');
  const command = 'eval random --env PacMan-Tiny-v0 --save results.json --report report.html --episodes';
  run(old, `${command} 2`);
  const before = filesIn(old);
  const failures = [...failEachWrite(old, `${command} 3`)];
  expect(failures.map(({ named }) => named).sort()).toEqual(['report.html', 'results.json']);
  for (const { named, files } of failures) {
    expect(Object.keys(files)).toEqual(Object.keys(before));
    expect(files[named]).toBe(before[named]);
  }
});
