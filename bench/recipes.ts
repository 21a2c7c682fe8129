const hyper = (...settings: string[]): string => settings.map((setting) => `--hyper ${setting}`).join(' ');

/** The arguments of `pacman-gym train` that made each shipped agent, with seed 0. */
export const SHIPPED = {
  // With a long horizon and a dear death it pays to wait for a safe moment, and to keep power pellets for later.
  'ppo-classic': [
    '--env PacMan-Classic-v0 --steps 12e6 --backend wasm',
    '--set rewards.death=-25 --set rewards.powerPellet=-3 --set rewards.ghost=0 --set rewards.fruit=0',
    hyper('discount=0.999', 'gaeLambda=0.96', 'valueWeight=8', 'entropyWeight=0.015', 'learningRate=0.004'),
    hyper('games=512', 'batchSize=2048', 'epochs=1', 'hidden=[32,32]'),
  ].join(' '),
  'ppo-procedural': '--env PacMan-Procedural-v0 --steps 1e6 --backend wasm',
  'dqn-small': '--env PacMan-Small-v0 --algo dqn --steps 3e5 --backend wasm',
  'cnn-small':
    '--env PacMan-Small-v0 --observation local --set observation.radius=4 --steps 5e5 --backend native --hyper discount=0.97',
};

/** The best route on the `pocket` maze is a long way round, so both learners explore more than by default. */
export const POCKET = {
  ppo: `--steps 3e5 ${hyper('entropyWeight=0.3', 'games=128', 'batchSize=512')}`,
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
export const BASELINE = '--steps 5e5 --backend wasm';
