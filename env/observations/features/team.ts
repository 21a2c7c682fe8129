// What a ghost needs to hunt in a team: its `features`, and then what each of its ways would leave to Pac-Man.
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import { PacmanGymError } from '../../core/errors.js';
import { record, validate } from '../../core/validate.js';
import { DIRECTION_NAMES, type Exits, firstOf, isSingle } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import { hasDot } from '../../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode, ghostAt } from '../../engine/state.js';
import { type Encoder, type ObservationKind, PACMAN } from '../encoder.js';
import { Far, Full, fraction, nearness } from '../scales.js';
import { distanceCacheBytes } from './distance-cache.js';
import { GHOST_FEATURE_NAMES, GhostFeaturesEncoder, Self } from './ghost-features.js';
import { Found, Horizon, Territory, territoryBytes } from './territory.js';

const enum Way {
  Room,
  LeastRoom,
  Reach,
  Dots,
  Pellet,
  Cover,
  Ahead,
  Meeting,
  Steps,
  Size,
}
const WAY_NAMES = ['room', 'leastRoom', 'reach', 'dots', 'pellet', 'cover', 'ahead', 'meeting', 'steps'];

const enum Team {
  Hunters,
  Closer,
  NearestMate,
  Pellet,
  PelletsLeft,
  Reversal,
  Lives,
  Size,
}

/** Where each part of the observation starts. */
const enum Start {
  Ways = Self.Size,
  OfTeam = Ways + 4 * Way.Size,
  Next = OfTeam + Team.Size,
}
const NAMES = [
  ...GHOST_FEATURE_NAMES,
  ...DIRECTION_NAMES.flatMap((way) => WAY_NAMES.map((name) => `${way}.${name}`)),
  ...['hunters', 'closerMates', 'nearestMate', 'pacmanToPellet', 'pelletsLeft', 'reversalSoon', 'lives'],
];

/** The counts that read as 1. */
const enum Most {
  Tiles = 64,
  Dots = 32,
  Steps = 40,
  Mates = 3,
  Pellets = 4,
}

class TeamEncoder implements Encoder {
  private readonly features: GhostFeaturesEncoder;
  private territory: Territory;

  constructor(
    private readonly out: Float32Array,
    private readonly ghost: GhostAt,
    tiles: number,
    allocate: Allocate,
  ) {
    this.features = new GhostFeaturesEncoder(out, Start.Next, ghost, tiles, allocate);
    this.territory = new Territory(tiles, allocate);
  }

  /** The maze of a given state can be larger than any of the env's own. */
  useBoard(game: Game): void {
    const tiles = game.board.exits.length;
    this.features.useBoard(game);
    if (tiles > this.territory.tiles) this.territory = new Territory(tiles, allocatePlain);
  }

  drawBoard(): void {}
  eraseDot(): void {}

  /** @outOfLine */
  drawActors(game: Game, slot: number): void {
    const { ghost } = this;
    this.features.drawActors(game, slot);
    // Four steps in five have no choice, and so no use for the searches.
    const choices = ghost < game.ghostsEnd ? game.ruleSet.ghostChoices(game, ghost) : 0;
    if (isSingle(choices)) return;
    this.drawWays(game, choices, slot * Start.Next + Start.Ways);
    this.drawWhole(game, choices, slot * Start.Next);
  }

  private drawWays(game: Game, choices: Exits, first: number): void {
    const { out, territory, ghost } = this;
    const { found } = territory;
    let leastRoom = game.board.exits.length;
    let tightest: Exits = 0;
    for (let open = choices; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      territory.search(game, ghost, firstOf(open));
      out[at + Way.Room] = fraction(found[Found.Tiles], Most.Tiles);
      out[at + Way.Reach] = fraction(found[Found.Reach], Horizon.Steps);
      out[at + Way.Dots] = fraction(found[Found.Dots], Most.Dots);
      out[at + Way.Pellet] = nearness(found[Found.Pellet]);
      out[at + Way.Cover] = found[Found.OwnBorders] / Math.max(found[Found.Borders], 1);
      out[at + Way.Ahead] = Number(found[Found.OwnBordersAhead] > 0);
      out[at + Way.Meeting] = nearness(found[Found.Meeting]);
      if (found[Found.Tiles] < leastRoom) tightest = 0;
      leastRoom = Math.min(leastRoom, found[Found.Tiles]);
      if (found[Found.Tiles] === leastRoom) tightest |= 1 << firstOf(open);
    }
    for (let open = tightest; open !== 0; open &= open - 1)
      out[first + firstOf(open) * Way.Size + Way.LeastRoom] = 1;
  }

  /** All that comes of path distances to Pac-Man, and the rest. */
  private drawWhole(game: Game, choices: Exits, first: number): void {
    const { out, ghost } = this;
    const { state, board, ruleSet } = game;
    const row = this.features.distances.rowOf(board, state[Field.Tile]);
    const { rows } = this.features.distances;
    const tile = state[ghost + Ghost.Tile];
    for (let open = choices; open !== 0; open &= open - 1) {
      const steps = rows[row + board.next[tile * 4 + firstOf(open)]];
      out[first + Start.Ways + firstOf(open) * Way.Size + Way.Steps] = fraction(steps, Most.Steps);
    }

    const team = first + Start.OfTeam;
    let hunters = 0;
    let closer = 0;
    let nearest: number = Far.Steps;
    for (let mate: GhostAt = Field.Ghosts; mate < game.ghostsEnd; mate += Ghost.Size) {
      if (mate === ghost || state[mate + Ghost.Mode] > Mode.Scatter || isWaiting(game, mate)) continue;
      const steps = rows[row + state[mate + Ghost.Tile]];
      hunters++;
      closer += Number(steps < rows[row + tile]);
      nearest = Math.min(nearest, steps);
    }
    out[team + Team.Hunters] = fraction(hunters, Most.Mates);
    out[team + Team.Closer] = fraction(closer, Most.Mates);
    out[team + Team.NearestMate] = nearness(nearest);

    let pellets = 0;
    let toPellet: number = Far.Steps;
    for (let pellet = 0; pellet < board.pelletTiles.length; pellet++) {
      if (!hasDot(game, board.dotAt[board.pelletTiles[pellet]])) continue;
      pellets++;
      toPellet = Math.min(toPellet, rows[row + board.pelletTiles[pellet]]);
    }
    out[team + Team.Pellet] = nearness(toPellet);
    out[team + Team.PelletsLeft] = fraction(pellets, Most.Pellets);

    const hasClock = state[Field.PhaseLeft] >= 0 && ruleSet.givesOrders === true;
    const reversal = hasClock ? state[Field.PhaseLeft] + state[Field.FrightLeft] + 1 : Far.Steps;
    out[team + Team.Reversal] = nearness(Math.min(reversal, Far.Steps));
    out[team + Team.Lives] = fraction(state[Field.Lives], Full.Lives);
  }
}

export const team: ObservationKind = (settings, { viewer, extent }) => {
  validate(record({}), settings, 'option', ['observation']);
  if (viewer === PACMAN) {
    throw new PacmanGymError(
      'Only ghosts can observe "team". Give it as ghostObservation, or choose another for Pac-Man, such as "features".',
    );
  }
  const tiles = extent.width * extent.height;
  return {
    space: { type: 'box', shape: [Start.Next], dtype: 'float32', low: 0, high: 1, names: NAMES },
    cacheBytes: () => 0,
    sharedBytes: distanceCacheBytes(tiles) + territoryBytes(tiles),
    fitsAnyBoard: true,
    createEncoder: (out, _count, allocate) =>
      new TeamEncoder(out as Float32Array, ghostAt(viewer), tiles, allocate),
  };
};
