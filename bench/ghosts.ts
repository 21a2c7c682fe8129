// The parts of `learning` that hold learned ghosts and self-play to their marks.
import { join } from 'node:path';
import { type Agent, crossPlay, evaluate, loadAgent } from '../agents/index.js';
import type { Matchup } from '../evaluation/cross-play.js';
import { report } from './marks.js';
import { FRESH_TEAM, SELF_PLAY, SHIPPED } from './recipes.js';
import { RUNS, trained } from './trained.js';

const EPISODES = 500;
/** A planner's games are slow. */
const SEARCH_EPISODES = 50;

/** One matchup for each team, where `undefined` stands for the built-in ghosts. */
async function play(pacman: Agent, teams: (Agent | undefined)[], episodes = EPISODES): Promise<Matchup[]> {
  const all = [];
  for (const ghosts of teams) all.push(await evaluate(pacman, undefined, { episodes, ghosts }));
  const { matchups } = crossPlay(all);
  for (const matchup of matchups) console.log(`       ${JSON.stringify(matchup)}`);
  return matchups;
}

/** The team must beat a Pac-Man that it trained against, and one that it never met. */
export async function ghosts(seeds: number[]): Promise<void> {
  for (const seed of seeds) {
    const team = await trained('ghosts-classic', SHIPPED['ghosts-classic'], seed, 20);
    const [met] = await play(await loadAgent('ppo-classic'), [team]);
    report(`seed ${seed}, ppo-classic's flawless rate`, met.flawlessRate.value, 'at most', 0.2);
    const [, unmet] = await play(await loadAgent('search'), [undefined, team], SEARCH_EPISODES);
    const leastExtra = unmet.extraCatches?.ci95[0] ?? NaN;
    report(`seed ${seed}, the low end of the extra lives that search loses`, leastExtra, 'at least', 0.01);
  }
}

/** Each Pac-Man meets a new team that is trained against him alone. Self-play's must lose fewer lives. */
export async function selfPlay(seeds: number[]): Promise<void> {
  for (const seed of seeds) {
    const livesLost = async (name: string, source: string): Promise<Matchup['catches']> => {
      const team = await trained(`against-${name}`, `${FRESH_TEAM} --opponent ${source}`, seed);
      const [{ catches }] = await play(await loadAgent(source), [team]);
      return catches;
    };
    await trained('self-play', SELF_PLAY, seed, 30);
    const ours = await livesLost('self-play', join(RUNS, `self-play-${seed}`));
    const theirs = await livesLost('ppo-classic', 'ppo-classic');
    const gap = theirs.ci95[0] - ours.ci95[1];
    report(`seed ${seed}, the gap between the two intervals of lives lost`, gap, 'at least', 0.01);
  }
}
