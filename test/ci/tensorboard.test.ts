import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { train } from '../../agents/training/train.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

const READ_SCALARS = `
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
events = EventAccumulator(sys.argv[1]).Reload()
print(json.dumps({tag: [[e.step, e.wall_time, e.value] for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]}))
`;

test('TensorBoard reads the same figures as metrics.jsonl holds, across a resume', async () => {
  const out = path('run');
  const hyperparameters = { games: 32, hidden: [8] };
  await train({ env: 'PacMan-Small-v0', envOptions: { maxSteps: 50 }, steps: 5000, hyperparameters, out });
  await train({ out, resume: true, steps: 20_000 });

  const scalars = JSON.parse(
    execFileSync('.cache/tensorboard/bin/python', ['-c', READ_SCALARS, out], { encoding: 'utf8' }),
  );
  const lines = readFileSync(path('run', 'metrics.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toHaveLength(20);
  expect(Object.keys(scalars)).toEqual(
    expect.arrayContaining([
      'episodes/clearRate',
      'episodes/meanScore',
      'heldOut/meanScore',
      'losses/valueLoss',
      'speed/stepsPerSecond',
    ]),
  );
  for (const [tag, points] of Object.entries(scalars)) {
    const [group, name] = tag.split('/');
    const valueIn = (line) => (group === 'heldOut' ? line.heldOut : line)?.[name] ?? null;
    const logged = lines.filter((line) => valueIn(line) !== null);
    expect(points).toEqual(logged.map((line) => [line.steps, line.time, Math.fround(valueIn(line))]));
  }
});
