// Pac-Man's territory: the tiles that he can reach before any hunting ghost, if all of them move a tile a tick.
// It is one breadth-first search from all of them at once, in which a ghost never turns back and wins a tie.
import type { Allocate } from '../../core/buffers.js';
import { type Direction, type Exits, firstOf, onward } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { Cell } from '../../engine/maze.js';
import { cellNow } from '../../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { Far, Warning } from '../scales.js';

export const enum Horizon {
  Steps = 16,
}

/** What a search finds. */
export const enum Found {
  Tiles,
  /** The steps to the farthest tile. */
  Reach,
  Dots,
  /** The steps to the nearest power pellet, or `Far.Steps`. */
  Pellet,
  /** The places where the territory meets that of any ghost. */
  Borders,
  /** Those where it meets that of the ghost in question, and those of them that lie the way that Pac-Man faces. */
  OwnBorders,
  OwnBordersAhead,
  /** Pac-Man's steps to the nearest of those, or `Far.Steps`. */
  Meeting,
  Size,
}

const enum Owner {
  Nobody,
  Ghost,
  Mate,
  Pacman,
  /** Pac-Man, by keeping his heading for the first step. */
  PacmanAhead,
}

export const territoryBytes = (tiles: number): number => 5 * tiles;

export class Territory {
  readonly found: Int32Array;
  private readonly owners: Uint8Array;
  /** Each entry is `tile * 4 + direction`, for the direction in which its owner came to it. */
  private readonly queue: Int32Array;

  constructor(
    readonly tiles: number,
    allocate: Allocate,
  ) {
    this.found = allocate(Int32Array, Found.Size);
    this.owners = allocate(Uint8Array, tiles);
    this.queue = allocate(Int32Array, tiles);
  }

  /**
   * Fills `found`, supposing that `ghost` goes this `way` and that its team-mates may take any of theirs.
   * @outOfLine
   */
  search(game: Game, ghost: GhostAt, way: Direction): void {
    const { found, owners, queue } = this;
    const { state, board } = game;
    const pacman = state[Field.Tile];
    owners.fill(Owner.Nobody, 0, board.exits.length);
    found.fill(0);
    found[Found.Pellet] = found[Found.Meeting] = Far.Steps;
    owners[pacman] = Owner.Pacman;

    let end = this.startGhosts(game, ghost, way);
    const ahead = board.exits[pacman] & (1 << state[Field.Heading]);
    end = this.spreadPacman(game, pacman, ahead, Owner.PacmanAhead, 1, end);
    end = this.spreadPacman(game, pacman, board.exits[pacman] & ~ahead, Owner.Pacman, 1, end);
    for (let steps = 2, at = 0; steps <= Horizon.Steps && found[Found.Reach] === steps - 1; steps++) {
      for (const last = end; at < last; at++) {
        const tile = queue[at] >> 2;
        const heading = queue[at] & 3;
        const owner = owners[tile];
        end =
          owner < Owner.Pacman
            ? this.spreadGhost(game, tile, onward(board.ghostExits[tile], heading), owner, end)
            : this.spreadPacman(game, tile, onward(board.exits[tile], heading), owner, steps, end);
      }
    }
  }

  /** Takes each hunter's first step. This and the two below return where the queue now ends. */
  private startGhosts(game: Game, ghost: GhostAt, way: Direction): number {
    const { state, ruleSet } = game;
    const mostHarmless = state[Field.FrightLeft] <= Warning.Ticks ? Mode.Frightened : Mode.Scatter;
    let end = 0;
    for (let mate: GhostAt = Field.Ghosts; mate < game.ghostsEnd; mate += Ghost.Size) {
      if (mate !== ghost && state[mate + Ghost.Mode] <= mostHarmless)
        end = this.spreadGhost(
          game,
          state[mate + Ghost.Tile],
          ruleSet.ghostChoices(game, mate),
          Owner.Mate,
          end,
        );
    }
    // The ghost goes last, so that it is credited only with what no team-mate covers.
    return this.spreadGhost(game, state[ghost + Ghost.Tile], 1 << way, Owner.Ghost, end);
  }

  /** Each tile is written to the queue, and counted only if it is free. That needs no jump. */
  private spreadGhost({ board }: Game, from: Tile, ways: Exits, owner: Owner, first: number): number {
    const { owners, queue } = this;
    let end = first;
    for (let open = ways; open !== 0; open &= open - 1) {
      const tile = board.next[from * 4 + firstOf(open)];
      const isFree = Number(owners[tile] === Owner.Nobody);
      owners[tile] |= owner & (0 - isFree);
      queue[end] = tile * 4 + firstOf(open);
      end += isFree;
    }
    return end;
  }

  private spreadPacman(
    game: Game,
    from: Tile,
    ways: Exits,
    owner: Owner,
    steps: number,
    first: number,
  ): number {
    const { found, owners, queue } = this;
    let end = first;
    for (let open = ways; open !== 0; open &= open - 1) {
      const tile = game.board.next[from * 4 + firstOf(open)];
      if (owners[tile] === Owner.Nobody) {
        owners[tile] = owner;
        queue[end++] = tile * 4 + firstOf(open);
        const cell = cellNow(game, tile);
        found[Found.Tiles]++;
        found[Found.Reach] = steps;
        found[Found.Dots] += Number(cell === Cell.Dot);
        if (cell === Cell.PowerPellet) found[Found.Pellet] = Math.min(found[Found.Pellet], steps);
      } else if (owners[tile] < Owner.Pacman) {
        found[Found.Borders]++;
        if (owners[tile] === Owner.Mate) continue;
        found[Found.OwnBorders]++;
        found[Found.OwnBordersAhead] += Number(owner === Owner.PacmanAhead);
        found[Found.Meeting] = Math.min(found[Found.Meeting], steps);
      }
    }
    return end;
  }
}
