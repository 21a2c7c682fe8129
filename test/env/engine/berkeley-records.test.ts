// Games and statistics recorded from Berkeley's own engine.
import { readFileSync } from 'node:fs';
import { mean, sampleStandardDeviation } from 'simple-statistics';
import { createRandom, make, makeParallel } from '../../../env/index.js';

const read = (file: string) => readFileSync(`test/fixtures/berkeley/${file}`, 'utf8');
const games = read('games.jsonl')
  .trim()
  .split('\n')
  .map((line, index) => ({ line: index + 1, ...JSON.parse(line) }));
const OUTCOMES = { win: 'won', loss: 'lost', unfinished: 'playing' };

test.each(games)('line $line, $name: $outcome', ({ maze, steps, outcome }) => {
  const game = makeParallel('PacMan-Berkeley-v0', { maze: { text: maze } });
  game.reset({ seed: 0 });
  const played = steps.map(({ pacman, ghosts }) => {
    const moves = ghosts.map((action, index) => [`ghost_${index}`, action ?? 0]);
    game.step({ pacman, ...Object.fromEntries(moves) });
    const { points, details } = game.state();
    return {
      pacman,
      ghosts,
      score: points,
      at: [details.pacman, ...details.ghosts.map(({ position }) => position)],
      scared: details.ghosts.map(({ frightTicks }) => frightTicks),
    };
  });
  expect(played).toEqual(steps);
  expect(game.state().details.outcome).toBe(OUTCOMES[outcome]);
});

test.each(JSON.parse(read('values.json')).randomPlay)(
  'random play against $ghosts ghosts has the recorded mean score and length',
  ({ maze, ghosts, games, score, length }) => {
    const env = make('PacMan-Berkeley-v0', {
      maze: { text: maze },
      ghostMinds: ghosts,
      observation: 'vector',
    });
    const random = createRandom(0);
    const episodes = Array.from({ length: games }, (_, game) => {
      env.reset(game === 0 ? { seed: 0 } : {});
      for (let steps = 1; ; steps++) {
        const mask = env.actionMask();
        const legal = [0, 1, 2, 3, 4].filter((action) => mask[action]);
        const { terminated, info } = env.step(legal[Math.floor(random() * legal.length)]);
        if (terminated) return { score: info.score, length: steps };
      }
    });
    for (const [key, recorded] of Object.entries({ score, length })) {
      const values = episodes.map((episode) => episode[key]);
      const error = Math.hypot(recorded.standardError, sampleStandardDeviation(values) / Math.sqrt(games));
      expect(Math.abs(mean(values) - recorded.mean)).toBeLessThan(3 * error);
    }
  },
);
