// Where each of the extended features lies, counted from the end of the standard ones.
import { DIRECTION_NAMES } from '../../engine/direction.js';

/** Of one direction. Its zone is the tiles that Pac-Man reaches this way before the ghosts. */
export const enum Route {
  ZoneTiles,
  ZoneJunctions,
  ZoneDepth,
  ZoneReach,
  ZoneDots,
  ZoneDot,
  ZonePellet,
  ZoneFruit,
  BestForFood,
  HunterCrowd,
  PreyCrowd,
  Size,
}
const SAFETY_NAMES = ['zoneTiles', 'zoneJunctions', 'zoneDepth', 'zoneReach'];
const ROUTE_NAMES = [
  ...SAFETY_NAMES,
  ...['zoneDots', 'zoneDot', 'zonePellet', 'zoneFruit', 'bestForFood', 'hunterCrowd', 'preyCrowd'],
];

/** The first features of a route measure its safety. The best of each, over the directions, is a feature too. */
export const enum Safety {
  Size = Route.ZoneReach + 1,
}

/** Of one ghost. */
export const enum Foe {
  Near,
  Coming,
  Frightened,
  Size,
  /** Only the first ghosts are listed. */
  Count = 4,
}
const FOE_NAMES = ['near', 'coming', 'frightened'];

export const enum Extended {
  Foes = 4 * Route.Size,
  Best = Foes + Foe.Count * Foe.Size,
  X = Best + Safety.Size,
  Y,
  Level,
  Lives,
  PelletsLeft,
  PelletFright,
  InReach,
  GhostChain,
  FruitLeft,
  Size,
}

export const EXTENDED_NAMES = [
  ...DIRECTION_NAMES.flatMap((way) => ROUTE_NAMES.map((name) => `${way}.${name}`)),
  ...Array.from({ length: Foe.Count }, (_, ghost) =>
    FOE_NAMES.map((name) => `ghost_${ghost}.${name}`),
  ).flat(),
  ...SAFETY_NAMES.map((name) => `best.${name}`),
  ...['x', 'y', 'level', 'lives', 'pelletsLeft', 'pelletFright', 'inReach', 'ghostChain', 'fruitLeft'],
];
