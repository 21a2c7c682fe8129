import type { Point } from 'pacman-gym';
import { Board } from '../board/board.js';
import { boxes, gridLines } from '../board/overlays.js';
import { moveOfArrow } from '../board/tiles.js';
import { type Draft, paint, sceneOf, strandedFood, type Tool, toolAt } from './draft.js';

export interface Editor {
  draft(): Draft;
  change(draft: Draft, amend: boolean): void;
  /** Says what is under the cursor. */
  announce(text: string): void;
}

/** The board that a maze is painted on, by pointer or by keyboard. */
export class MazeCanvas {
  readonly board: Board;
  tool: Tool = 'wall';
  isMirrored = false;
  private cursor: Point = [1, 1];
  private isCursorShown = false;
  /** Whether the present stroke has changed anything yet. */
  private hasPainted = false;

  constructor(
    private readonly editor: Editor,
    signal: AbortSignal,
  ) {
    this.board = new Board('The maze. Arrows move the cursor, and Space paints.', signal);
    const { canvas } = this.board;
    Object.assign(canvas, { role: 'application', tabIndex: 0, className: 'first-focus' });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.hasPainted = false;
      this.cursor = this.board.tileAt(event);
      this.drag(event);
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.drag(event);
      else this.moveCursor(this.board.tileAt(event));
    };
    canvas.onpointerleave = canvas.onblur = () => {
      this.isCursorShown = false;
      this.draw();
    };
  }

  draw(): void {
    const draft = this.editor.draft();
    const scene = sceneOf(draft);
    const cursor = this.isCursorShown ? [this.cursor] : [];
    this.board.show(scene, [
      gridLines(scene.maze),
      boxes(strandedFood(draft), '#ff5a5a'),
      boxes(cursor, '#fff'),
    ]);
  }

  onKey(key: string): boolean {
    const move = moveOfArrow(key);
    if (move) {
      this.moveCursor([this.cursor[0] + move.dx, this.cursor[1] + move.dy]);
    } else if (key === ' ' || key === 'enter') {
      this.hasPainted = false;
      this.moveCursor(this.cursor);
      this.paintAll([this.cursor], this.tool);
    } else return false;
    return true;
  }

  /** A quick stroke skips tiles between two events, so the line between them is painted. The right button erases. */
  private drag(event: PointerEvent): void {
    const tool = event.buttons & 2 ? 'floor' : this.tool;
    const [[fromX, fromY], [toX, toY]] = [this.cursor, this.board.tileAt(event)];
    const length = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1);
    const line = Array.from({ length }, (_, index): Point => {
      const share = (index + 1) / length;
      return [Math.round(fromX + share * (toX - fromX)), Math.round(fromY + share * (toY - fromY))];
    });
    this.moveCursor([toX, toY]);
    if (tool !== 'ghost' || !this.hasPainted) this.paintAll(line, tool);
  }

  private paintAll(points: Point[], tool: Tool): void {
    const before = this.editor.draft();
    const mirrored =
      this.isMirrored && tool !== 'pacman' ? points.map(([x, y]): Point => [before.width - 1 - x, y]) : [];
    const after = [...points, ...mirrored].reduce((draft, point) => paint(draft, point, tool), before);
    if (after === before) return;
    this.editor.change(after, this.hasPainted);
    this.hasPainted = true;
    this.describeCursor();
  }

  private moveCursor([x, y]: Point): void {
    const { width, height } = this.editor.draft();
    const next: Point = [Math.min(Math.max(x, 0), width - 1), Math.min(Math.max(y, 0), height - 1)];
    if (this.isCursorShown && next.join() === this.cursor.join()) return;
    [this.cursor, this.isCursorShown] = [next, true];
    this.describeCursor();
    this.draw();
  }

  private describeCursor(): void {
    const [x, y] = this.cursor;
    this.editor.announce(
      `Line ${y + 1}, column ${x + 1}: ${TOOL_NAMES[toolAt(this.editor.draft(), this.cursor)]}`,
    );
  }
}

export const TOOL_NAMES: Record<Tool, string> = {
  wall: 'Wall',
  floor: 'Floor',
  dot: 'Dot',
  powerPellet: 'Power pellet',
  pacman: 'Pac-Man',
  ghost: 'Ghost',
  door: 'Door',
};
