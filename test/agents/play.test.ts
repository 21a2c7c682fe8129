import { builtInAgent, type Fork, makeFor, playEpisode } from '../../agents/browser.js';
import { turnsOf } from '../../agents/play.js';
import { envIds, make } from '../../env/index.js';

const RIGHT = 2;

function forkOf(text: string): Fork {
  const env = make('PacMan-Berkeley-v0', { maze: { text } });
  const { observation } = env.reset({ seed: 0 });
  return turnsOf(env)(observation).fork();
}

test.each(envIds())('a fork of %s shows what the env shows', async (id) => {
  const agent = builtInAgent('random');
  const env = makeFor(agent, id, { maxSteps: 40 });
  for await (const { turn, info } of playEpisode(agent, env, 0)) {
    const fork = turn.fork();
    expect([fork.score, fork.lives, fork.dotsLeft]).toEqual([info.score, info.lives, info.dotsLeft]);
    expect(fork.actionMask()).toEqual(turn.actionMask);
    expect(fork.state()).toEqual(env.state());
  }
});

test('a fork plays to the end of its game and no further, and leaves its clone behind', () => {
  const fork = forkOf('%%%%%\n%P..%\n%%%%%');
  fork.tick(RIGHT);
  const clone = fork.clone();
  fork.tick(RIGHT);
  expect([fork.outcome, fork.score, clone.outcome, clone.score]).toEqual(['won', 518, 'playing', 9]);
  expect(() => fork.tick(RIGHT)).toThrow("This fork's game is won");
  expect(() => clone.tick(5)).toThrow('Bad action: 5');
});

test('a clone has the future of its fork', () => {
  const fork = forkOf('%%%%%%%%%\n%P.%    %\n%%%% G  %\n%%%%    %\n%%%%%%%%%');
  const clone = fork.clone();
  for (let ticks = 0; ticks < 30; ticks++) {
    for (const game of [fork, clone]) game.tick(0);
    expect(clone.state()).toEqual(fork.state());
  }
});

test('playEpisode refuses a game that the agent cannot read', async () => {
  const { observationSpace } = make('PacMan-Small-v0', { observation: 'grid' });
  const agent = { name: 'mine', act: () => 0, observationSpace };
  await expect(playEpisode(agent, make('PacMan-Small-v0')).next()).rejects.toThrow('"mine" cannot play');
});
