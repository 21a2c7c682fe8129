import { readFileSync } from 'node:fs';
import { eventsHeader, metricsEvent } from '../../../agents/training/tensorboard.js';
import { readCheckpoint } from '../../../agents/training/run-folder.js';

// test/ci/tensorboard.test.ts has TensorBoard itself read a run.
test.each(['ppo', 'dqn', 'q'])('the events of a %s run are those that release 0.1.0 wrote', (algo) => {
  const folder = `test/release/fixtures/0.1.0/training/${algo}`;
  const stored = readFileSync(`${folder}/events.out.tfevents.pacman-gym`);
  const header = eventsHeader(stored.readDoubleLE(13));
  expect(Buffer.concat([header, ...readCheckpoint(folder).history.map(metricsEvent)])).toEqual(stored);
});
