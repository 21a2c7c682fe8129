import { Cell, isFood } from '../../env/engine/maze.js';
import { points } from '../tables.js';
import { ghostColor } from '../../env/render/palette.js';
import type { GhostFigure, Scene } from '../../env/render/scene.js';
import { type Replay, replayScenes } from '../../env/api/replay.js';
import { board } from './board.js';
import { type Html, markup } from './html.js';
import type { Frame } from './player.js';

/** Each step adds about 150 bytes to the page. */
const MAX_STEPS = 20_000;

const DEGREES = { right: 0, down: 90, left: 180, up: 270 };

const PACMAN = markup`<path class="pacman" d="M0 0L.5 -.36A.62 .62 0 1 0 .5 .36z"/>`;
const FRUIT = markup`<circle class="fruit gone" r=".45"/>`;

const ghost = ({ role }: GhostFigure): Html =>
  markup`<g class="ghost" fill="rgb(${ghostColor(role).join()})">
    <path d="M-.55 .55V0a.55 .55 0 0 1 1.1 0v.55l-.275 -.2l-.275 .2l-.275 -.2z"/>
    <circle cx="-.22" cy="-.08" r=".15"/><circle cx=".22" cy="-.08" r=".15"/>
  </g>`;

/** A game to watch, with a play button and a slider. */
export function gamePlayer(title: string, replay: Replay): Html {
  const frames: Frame[] = [];
  let first: Scene | undefined;
  // A place in the drawing for each tile that ever holds food. A new level may put it on new tiles.
  const food = new Map<number, { index: number; cell: Cell; atStart: boolean }>();
  let before: Uint8Array | undefined;
  for (const scene of replayScenes(replay)) {
    first ??= scene;
    const toggled: number[] = [];
    scene.cells.forEach((cell, tile) => {
      if (isFood(cell) === isFood(before?.[tile] ?? Cell.Floor)) return;
      const place = food.get(tile) ?? { index: food.size, cell, atStart: !before };
      food.set(tile, place);
      if (before) toggled.push(place.index);
    });
    before = scene.cells.slice();
    if (frames.push(frameOf(scene, toggled)) > MAX_STEPS) break;
  }
  if (!first) throw new Error('A replay always has a first scene.');

  const { maze, ghosts } = first;
  const dots = [...food].map(([tile, { cell, atStart }]) => {
    const [x, y] = [tile % maze.width, Math.floor(tile / maze.width)];
    return markup`<circle class="food${atStart ? '' : ' gone'}" cx="${x}" cy="${y}" r="${cell === Cell.Dot ? 0.13 : 0.36}"/>`;
  });
  const steps = frames.length - 1;
  const length = `${steps < replay.actions.length ? 'its first ' : ''}${points(steps)} steps`;
  return markup`<figure data-frames="${JSON.stringify(frames)}">
    <figcaption><b>${title}</b> ${points(frames[steps][0])} points in ${length}</figcaption>
    ${board(maze, title, [dots, FRUIT, PACMAN, ghosts.map(ghost)])}
    <div class="controls">
      <button type="button">Play</button><input type="range" max="${steps}" value="0" aria-label="Step">
    </div>
    <output></output>
  </figure>`;
}

function frameOf({ score, lives, pacman, ghosts, fruit }: Scene, toggled: number[]): Frame {
  const short = (value: number): number => Number(value.toFixed(2));
  return [
    score,
    lives,
    [short(pacman.x), short(pacman.y), DEGREES[pacman.heading]],
    ghosts.map(({ x, y, look }) => [short(x), short(y), look]),
    fruit && [fruit.x, fruit.y],
    toggled,
  ];
}
