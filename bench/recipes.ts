const hyper = (...settings: string[]): string => settings.map((setting) => `--hyper ${setting}`).join(' ');

/** Where release 0.1.0's PPO differed, for an MLP. */
export const RELEASE_DEFAULTS = hyper('epochs=2', 'learningRate=0.003', 'gaeLambda=0.9');

/** With a long horizon and a dear death it pays to wait for a safe moment, and to keep power pellets for later. */
const CAREFUL = [
  '--set rewards.death=-25 --set rewards.powerPellet=-3 --set rewards.ghost=0 --set rewards.fruit=0',
  hyper('discount=0.999', 'gaeLambda=0.96', 'valueWeight=8', 'entropyWeight=0.015', 'learningRate=0.004'),
  hyper('games=512', 'batchSize=2048'),
].join(' ');

/** The run that `ppo-arcade` starts from. Its rewards are weights, since points put no price on a life. */
export const ARCADE_START = {
  out: 'runs/arcade-start',
  recipe: [
    '--env PacMan-Arcade-v0 --observation features --set observation.extended=true --steps 7e6',
    '--set rewards.death=-30 --set rewards.clear=10 --set rewards.powerPellet=-2',
    '--set rewards.ghost=1.5 --set rewards.fruit=3',
    hyper('discount=0.997', 'gaeLambda=0.9', 'valueWeight=4', 'learningRate=0.004', 'batchSize=2048'),
  ].join(' '),
};

/** The settings of each shipped agent, as arguments of `pacman-gym train`. Its seed is 0. */
export const SHIPPED = {
  'ppo-classic': `--env PacMan-Classic-v0 --steps 12e6 ${CAREFUL} ${hyper('epochs=1', 'hidden=[32,32]')}`,
  'ppo-arcade': [
    `--env PacMan-Arcade-v0 --from ${ARCADE_START.out} --steps 12e6`,
    '--set rewards.death=-45 --set rewards.ghost=2.5 --set rewards.fruit=4',
    hyper('entropyWeight=0.02', 'learningRate=0.003'),
  ].join(' '),
  'ppo-procedural': `--env PacMan-Procedural-v0 --steps 1e6 ${RELEASE_DEFAULTS}`,
  // Memory helps it find the last dots, which are out of sight.
  'local-procedural': [
    '--env PacMan-Procedural-v0 --observation local --steps 4e7',
    hyper('memory=32', 'hidden=[64,32]', 'learningRate=0.003'),
    hyper('gaeLambda=0.85', 'valueWeight=3', 'entropyWeight=0.01'),
  ].join(' '),
  'dqn-small': '--env PacMan-Small-v0 --algo dqn --steps 3e5',
  'cnn-small':
    '--env PacMan-Small-v0 --observation local --set observation.radius=4 --steps 5e5 --hyper network=cnn --hyper discount=0.97',
  'ghosts-classic': '--env PacMan-Classic-v0 --player ghosts --opponent ppo-classic --steps 6e6',
};

export const SELF_PLAY = `--env PacMan-Classic-v0 --self-play --steps 4e7 ${CAREFUL}`;
/** It takes an `--opponent`. */
export const FRESH_TEAM = '--env PacMan-Classic-v0 --player ghosts --steps 6e6';

/** The best route on the `pocket` maze is a long way round, so both learners explore more than by default. */
export const POCKET = {
  ppo: `--steps 3e5 ${RELEASE_DEFAULTS} ${hyper('entropyWeight=0.3', 'games=128', 'batchSize=512')}`,
  dqn: [
    '--steps 5e5',
    hyper(
      'finalEpsilon=0.15',
      'returnSteps=1',
      'targetInterval=25',
      'bufferSize=50000',
      'learningRate=0.003',
    ),
  ].join(' '),
};

/** PPO's defaults, briefly. */
export const BASELINE = '--steps 5e5';

/** The defaults on planes, with the minutes that each may take and the share of games that it must clear. */
export const PLANES = {
  local: { recipe: '--observation local --seconds 60', minutes: Infinity, clears: 0.9 },
  'local-procedural': { recipe: SHIPPED['local-procedural'], minutes: 10, clears: 0.75 },
};

/** A window of 3 by 3 tiles, with memory and without. */
const KEYHOLE = '--observation local --set observation.radius=1 --steps 3e6';
export const REMEMBERING = { lstm: `${KEYHOLE} ${hyper('memory=32')}`, 'no-memory': KEYHOLE };

export const NETWORKS = {
  'features, 64-64': '--observation features',
  'features, 256-256': hyper('hidden=[256,256]'),
  'features, 512-512': hyper('hidden=[512,512]'),
  'local, 64-64': '--observation local',
};
