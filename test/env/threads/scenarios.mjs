// Workers load the build, so these run in a process of their own. Each throws if it fails.
import assert from 'node:assert/strict';
import {
  createRandom,
  describeEnv,
  makeParallelVec,
  makeVec,
  registerEnv,
  registerGhostMind,
  registerObservation,
} from '../../../dist/env/index.js';
import { importParts, makeThreadedParallelVec, makeThreadedVec } from '../../../dist/env/threads/index.js';

const SMALL = 'PacMan-Small-v0';
const random = createRandom('threads');
const actionsFor = (count) => Array.from({ length: count }, () => Math.floor(random() * 5));

const scenarios = {
  same({ id, count, threads, options }) {
    const plain = makeVec(id, count, options);
    const threaded = makeThreadedVec(id, count, { ...options, threads });
    const both = (call) => assert.deepEqual(call(threaded), call(plain));
    const play = (steps) => {
      for (let step = 0; step < steps; step++) {
        const actions = actionsFor(count);
        let mask;
        both((envs) => {
          const result = envs.step(actions);
          mask = result.terminated.map((ended, game) => ended | result.truncated[game]);
          return result;
        });
        if (options.autoresetMode === 'disabled') both((envs) => envs.reset({ mask }));
      }
    };
    both((envs) => envs.reset({ seed: 'threads' }));
    play(150);
    const [whole, first] = [plain.snapshot(), plain.snapshot(0)];
    both((envs) => envs.snapshot());
    play(10);
    both((envs) => envs.restore(whole, { seed: 5 }));
    both((envs) => envs.restore(first, { index: count - 1 }));
    play(30);
    for (let game = 0; game < count; game++) {
      both((envs) => [envs.state(game), envs.episodeSeed(game), envs.render(game, 'ansi')]);
    }
    threaded.close();
  },

  team() {
    const options = {
      variants: [{}, { numGhosts: 1 }],
      maze: ['small', 'kata'],
      maxSteps: 15,
      autoresetMode: 'same-step',
    };
    const plain = makeParallelVec(SMALL, 35, options);
    const threaded = makeThreadedParallelVec(SMALL, 35, { ...options, threads: 2 });
    const both = (call) => assert.deepEqual(call(threaded), call(plain));
    both((games) => games.reset({ seed: 0 }));
    for (let step = 0; step < 60; step++) {
      const actions = { pacman: actionsFor(35), ghost_1: actionsFor(35) };
      both((games) =>
        games.setNextEpisodes({ games: [34, step % 30], variantIds: [0, 1], mazeIds: [1, null] }),
      );
      both((games) => games.step(actions));
      if (step % 20 === 0) both((games) => games.restore(games.snapshot(), { seed: step }));
    }
    both((games) => games.snapshot());
    threaded.close();
  },

  async ownParts() {
    await importParts('dist/examples/own-parts.js');
    registerEnv('Short-v0', { base: 'Chase-v0', options: { maxSteps: 30 } });
    scenarios.same({ id: 'Short-v0', count: 40, threads: 2, options: { autoresetMode: 'same-step' } });

    // Workers would go on with the module's own, and their games would differ from this thread's.
    const { observation } = describeEnv('Short-v0').defaults;
    registerObservation(observation, { space: { type: 'discrete', n: 1 }, encode() {} });
    assert.throws(() => makeThreadedVec('Short-v0', 4, { threads: 2 }), /Worker threads cannot load/);
    await assert.rejects(importParts('dist'), /There is no file dist/);
  },

  mistakes() {
    const envs = makeThreadedVec(SMALL, 6, { threads: 2, autoresetMode: 'disabled', maxSteps: 2 });
    assert.throws(() => envs.step(actionsFor(6)), /Game 0 has not been reset/);
    envs.reset({ seed: 1 });
    envs.step(actionsFor(6));
    const before = envs.snapshot();
    assert.throws(() => envs.step([0, 0, 0, 0, 0, 5]), /Bad action for game 5/);
    assert.throws(() => envs.step([0]), /has 6 games/);
    assert.throws(() => envs.reset({ mazeId: 3, mask: [0, 0, 0, 0, 0, 1] }), /mazeId 3/);
    assert.throws(() => envs.reset({ seed: [0, 0, 0, 0, 0, -1] }), /Bad seed/);
    assert.throws(() => envs.restore(before.slice(0, 99), { index: 5 }), {
      name: 'PacmanGymError',
      message: /damaged/,
    });
    assert.deepEqual(envs.snapshot(), before);
    envs.step(actionsFor(6));
    envs.reset({ mask: [1, 1, 1, 1, 0, 1] });
    assert.throws(() => envs.step(actionsFor(6)), /Game 4 cannot step/);
    envs.close();
    assert.throws(() => envs.reset(), /has been closed/);
    assert.throws(() => makeThreadedVec(SMALL, 4, { threads: 0 }), /threads/);
    assert.throws(() => makeThreadedVec(SMALL, 4, { threads: 4, memoryLimit: 1e6 }), /memoryLimit/);
    registerGhostMind('first', ({ choices }) => choices[0]);
    assert.throws(
      () => makeThreadedVec(SMALL, 4, { ghostMinds: 'first', threads: 2 }),
      /own "first".*importParts/,
    );
    const variants = [{}, { ghostMinds: 'first' }];
    assert.throws(() => makeThreadedVec(SMALL, 4, { variants, threads: 2 }), /own "first".*importParts/);
    // A part that workers lack is no matter to a batch that does not use it, or that has no workers.
    registerEnv('First-v0', { base: SMALL, options: { ghostMinds: 'first' } });
    scenarios.same({ id: SMALL, count: 4, threads: 2, options: {} });
    scenarios.same({ id: 'First-v0', count: 4, threads: 1, options: {} });
  },

  // Run with die.cjs preloaded.
  death() {
    const envs = makeThreadedVec(SMALL, 8, { threads: 3 });
    envs.reset({ seed: 0 });
    assert.throws(() => {
      for (let step = 0; step < 100; step++) envs.step(actionsFor(8));
    }, /Worker thread 2 has died/);
    assert.throws(() => envs.reset(), /Worker thread 2 has died/);
  },

  forgotten() {
    makeThreadedVec(SMALL, 4, { threads: 2 }).reset();
  },
};

await scenarios[process.argv[2]](JSON.parse(process.argv[3]));
console.log('done');
