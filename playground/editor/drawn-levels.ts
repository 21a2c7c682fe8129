import { envIds } from 'pacman-gym';
import { allGames, difficultiesOf, type GameChoice, mazeLevel } from '../games.js';
import { library } from '../library/library.js';

/** Older drawings would crowd every list of games. The editor still leads to them. */
const LATEST = 4;

/** The user's latest drawings as levels of a game. */
export function drawnLevelsOf(id: string): GameChoice[] {
  return library
    .list('drawing')
    .filter(({ content }) => content.isPlayable)
    .slice(0, LATEST)
    .map(({ name, content }) => mazeLevel(id, name, content.file));
}

export const gamesOnOffer = (): GameChoice[] => [
  ...allGames(),
  ...envIds().flatMap(drawnLevelsOf).flatMap(difficultiesOf),
];
