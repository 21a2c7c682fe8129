import assert from 'node:assert/strict';
import CRC32 from 'crc-32';
import { PacmanGymError, make, makeVec } from '../../../env/index.js';
import { RULE_SETS, asText, hasEnded, play, randomActions, refusal, rollout, start } from '../helpers.js';

const futureOf = (env) => asText(rollout(env, randomActions(0, 40)));

/** A snapshot with its header or state words edited, and a good checksum. */
function forge(snapshot: Uint8Array, edit: (header, words: Int32Array) => unknown) {
  const bytes = Buffer.from(snapshot);
  const bodyAt = 8 + bytes.readUInt32LE(4);
  const header = JSON.parse(bytes.toString('utf8', 8, bodyAt));
  const words = new Int32Array(snapshot.slice(bodyAt, -4).buffer);
  edit(header, words);
  const text = Buffer.from(JSON.stringify(header));
  const forged = Buffer.concat([bytes.subarray(0, 8), text, Buffer.from(words.buffer), Buffer.alloc(4)]);
  forged.writeUInt32LE(text.length, 4);
  forged.writeInt32LE(CRC32.buf(forged.subarray(0, -4)), forged.length - 4);
  return forged;
}

describe('restoring', () => {
  test('with a seed keeps the position, and gives it new chance', () => {
    const env = start('Berkeley');
    play(env, 'LL');
    const [saved, state] = [env.snapshot(), env.state()];
    const futures = [undefined, 1, 2, 1].map((seed) => {
      env.restore(saved, { seed });
      expect(env.state()).toEqual(state);
      return futureOf(env);
    });
    expect(futures.map((future) => futures.indexOf(future))).toEqual([0, 1, 2, 1]);
  });

  test('keeps the count of steps, and the end of an episode', () => {
    const [env, other] = [0, 1].map(() => start('Small', null, { maxSteps: 3 }));
    play(env, '..');
    other.restore(env.snapshot());
    expect(play(other, '.').truncated).toBe(true);
    env.restore(other.snapshot());
    expect(refusal(() => env.step(0))).toMatch(/has ended \(truncated\)/);
  });

  test('works under another observation and other rewards', () => {
    const options = { observation: 'grid', rewards: 'score' } as const;
    const [env, twin, other] = [
      start('Small', null, { frameStack: 2 }),
      start('Small', null, options),
      make('PacMan-Small-v0', options),
    ];
    for (const game of [env, twin]) play(game, 'LLL');
    other.restore(env.snapshot());
    expect(futureOf(other)).toBe(futureOf(twin));
  });

  test('brings the maze of a given state with it', () => {
    const [env, other] = [start('Small'), start('Small')];
    env.reset({ state: start('Classic').state() });
    play(env, 'LLL');
    other.restore(env.snapshot());
    expect(futureOf(other)).toBe(futureOf(env));
  });

  test('takes a Buffer that lies anywhere in its memory', () => {
    const env = start('Small');
    const saved = env.snapshot();
    play(env, 'LL');
    env.restore(Buffer.concat([Buffer.alloc(1), saved]).subarray(1));
    expect(env.snapshot()).toEqual(saved);
  });

  test('a whole batch is exact through autoresets, and pending ones', () => {
    const [envs, other] = [0, 1].map(() =>
      makeVec('PacMan-Procedural-v0', 3, { maxSteps: 5, frameStack: 2, copy: true }),
    );
    envs.reset({ seed: 0 });
    const run = (batch, steps) =>
      Array.from({ length: steps }, (_, step) => batch.step(randomActions(step, 3)));
    const last = run(envs, 5).at(-1);
    expect(asText(other.restore(envs.snapshot()).observations)).toBe(asText(last.observations));
    expect(asText(run(other, 12))).toBe(asText(run(envs, 12)));
  });

  test('moves one game between a single env and any slot, leaving the rest', () => {
    const [env, envs] = [start('Small'), makeVec('PacMan-Small-v0', 2)];
    envs.reset({ seed: 5 });
    play(env, 'LLL');
    const neighbour = envs.snapshot(0);
    envs.restore(env.snapshot(), { index: 1 });
    expect([envs.snapshot(0), envs.snapshot(1)]).toEqual([neighbour, env.snapshot()]);
  });
});

describe('is refused, and changes nothing,', () => {
  const env = start('Small');
  const saved = env.snapshot();
  play(env, 'LL');
  function refusalOf(bytes) {
    const before = env.snapshot();
    const message = refusal(() => env.restore(bytes));
    expect(asText(env.snapshot())).toBe(asText(before));
    return message;
  }

  test('with any byte changed, or cut anywhere', () => {
    for (let at = 0; at < saved.length; at++) {
      expect(refusalOf(saved.map((byte, index) => (index === at ? byte ^ 1 : byte)))).toMatch(
        /damaged|not a snapshot/,
      );
      expect(refusalOf(saved.subarray(0, at))).toMatch(/damaged|not a snapshot/);
    }
  });

  test.each([null, 'PGYM', [...saved.subarray(0, 3)], new Int32Array(9), new DataView(saved.buffer)])(
    'for what is no snapshot (%#)',
    (bytes) => {
      expect(refusalOf(bytes)).toMatch(/not a snapshot/);
    },
  );

  test.each([
    ['another id', start('Classic'), /is of "PacMan-Classic-v0"/],
    ['other rules', start('Small', null, { rules: { lives: 1 } }), /other rules, ghosts or mazes/],
    ['other minds', start('Small', null, { ghostMinds: 'random' }), /other rules, ghosts or mazes/],
    ['fewer ghosts', start('Small', null, { numGhosts: 1 }), /other rules, ghosts or mazes/],
    ['another maze', start('Small', '%P.GG%'), /other rules, ghosts or mazes/],
  ])('for a game with %s', (_, other, message) => {
    expect(refusalOf(other.snapshot())).toMatch(message);
  });

  test.each([
    ['a newer format', (header) => (header.version = 3), /format 3.*Upgrade pacman-gym/],
    ['no games', (header) => delete header.games, /damaged/],
    ['a vast game', (header) => (header.games[0][1] = 2 ** 40), /damaged/],
    ['an unknown status', (header) => (header.games[0][0] = 9), /damaged/],
    ['a maze that no game is on', (header) => header.mazes.push(7), /damaged/],
    ['a maze that is none', (header) => (header.games[0][2] = header.mazes.push(7) - 1), /state field/],
    ['Pac-Man in a wall', (_, words) => (words[0] = 0), /damaged/],
    ['Pac-Man far past the next tile', (_, words) => (words[2] = 1e6), /damaged/],
    ['a dot too many', (_, words) => (words[words.length - 2] ^= 1), /damaged/],
  ])('for a good checksum over %s', (_, edit, message) => {
    expect(refusalOf(forge(saved, edit))).toMatch(message);
  });

  test('but not for the same minds under another spelling', () => {
    const named = start('Small', null, { ghostMinds: 'random' });
    const listed = start('Small', null, { ghostMinds: ['random', 'random'] });
    play(named, 'LL');
    listed.restore(named.snapshot());
    expect(listed.state()).toEqual(named.state());
  });

  test('for a maze that differs only in its notes, or is of the other pool', () => {
    const noted = start('Small', '%P..%\nfruit: 2,0').snapshot();
    expect(refusal(() => start('Small', '%P..%').restore(noted))).toMatch(/other rules, ghosts or mazes/);
    const held = start('Procedural', null, { split: 'test' }).snapshot();
    expect(refusal(() => start('Procedural').restore(held))).toMatch(/not one of this env's mazes/);
  });

  test('in every game of a batch if its last is bad', () => {
    const envs = makeVec('PacMan-Small-v0', 2);
    envs.reset({ seed: 0 });
    const forged = forge(envs.snapshot(), (_, words) => (words[words.length / 2] = 0));
    envs.step([3, 3]);
    const before = envs.snapshot();
    expect(refusal(() => envs.restore(forged))).toMatch(/damaged/);
    expect(envs.snapshot()).toEqual(before);
  });
});

test.each(RULE_SETS)('under %s rules, a forged word is refused or plays soundly', (name) => {
  const env = start(name, '%%%%%%%\n.Po.-G%\n%.%.%%%\n%..G..%\n%%%%%%%');
  play(env, 'R');
  const saved = env.snapshot();
  let words = 0;
  forge(saved, (_, all) => (words = all.length));
  let refused = 0;
  for (let word = 0; word < words; word++) {
    for (const value of [-(2 ** 31), -1, 0, 2, 3, 11, 2 ** 31 - 1]) {
      try {
        env.restore(forge(saved, (_, all) => (all[word] = value)));
      } catch (error) {
        if (!(error instanceof PacmanGymError)) throw error;
        refused++;
        continue;
      }
      for (const move of 'RDLU') {
        const step = play(env, move);
        const { map, pacman } = env.state();
        const isSound =
          step.observation.every((each) => each >= 0 && each <= 1) &&
          map[2][pacman[1]][pacman[0]] !== undefined;
        assert.ok(isSound, `word ${word} = ${value}`);
        if (hasEnded(step)) break;
      }
    }
  }
  expect(refused).toBeGreaterThan(words);
});
