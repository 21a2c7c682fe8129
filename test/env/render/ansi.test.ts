import { stripVTControlCharacters } from 'node:util';
import { builtInMaze } from '../../../env/mazes/built-in.js';
import { renderAnsi, renderAnsiBoard } from '../../../env/render/ansi.js';
import type { Scene } from '../../../env/render/scene.js';
import { stillOf } from '../../../env/render/still.js';
import { SCENE, withGhost, withPacman } from './scenes.js';

const lines = (scene: Scene) => renderAnsi(scene, { color: false }).split('\n');

test('draws each tile two characters wide, over a status line', () => {
  expect(lines({ ...SCENE, fruit: { x: 3, y: 3 }, score: 120, lives: 2, outcome: 'won' })).toEqual([
    '██████████████████',
    '██>   ·   o   B ██',
    '██████  ████--████',
    '      %   ██',
    '██████████████████',
    'score 120  lives 2  level 1  won',
  ]);
});

test('draws walls between cells', () => {
  expect(lines(stillOf(builtInMaze('cells-tiny'))).slice(0, -1)).toEqual([
    '┌───────────┬───┐',
    '│ >   ·   · │ o │',
    '│   ┌───╴   ╵   │',
    '│ · │ ·   ·   · │',
    '│   ╵   ╶───╴   │',
    '│ ·   ·   ·   · │',
    '└───────────────┘',
  ]);
});

test('every ghost, look and mouth has a mark of its own with no colour', () => {
  const scenes = [
    ...[0, 1, 2, 3, 4].map((role) => withGhost({ role })),
    ...(['frightened', 'flashing', 'eyes'] as const).map((look) => withGhost({ look })),
    ...(['up', 'right', 'down'] as const).map((heading) => withPacman({ heading })),
    withPacman({ mouthOpen: false }),
  ];
  expect(new Set(scenes.map((scene) => lines(scene)[1])).size).toBe(scenes.length);
});

test('an actor most of the way through a tunnel is at its other end', () => {
  expect(lines(withGhost({ x: -0.7, y: 3 }))[3]).toBe('          ██    B');
  expect(lines(withGhost({ x: 8.5, y: 3, heading: 'right' }))[3]).toBe('B         ██');
  expect(lines(withGhost({ x: 8.5, y: 3, heading: 'left' }))[3]).toBe('          ██    B');
});

test('colour is the default, changes no mark, and is turned off at the end of each line', () => {
  const colored = renderAnsi(SCENE);
  expect(colored).toContain('\x1b[38;5;226m>');
  expect(stripVTControlCharacters(colored).split('\n')).toEqual(lines(SCENE));
  expect(colored.split('\n').filter((line) => line.endsWith('\x1b[0m'))).toHaveLength(5);
});

test('a board too large for its room is cut down to the part around Pac-Man', () => {
  const room = { columns: 7, rows: 3 };
  expect(renderAnsiBoard(SCENE, false, room)).toBe('██████\n██>\n██████');
  expect(renderAnsiBoard(withPacman({ x: 8, y: 3 }), false, room)).toBe('--████\n    >\n██████');
});

test('an unknown setting is refused', () => {
  expect(() => renderAnsi(SCENE, { colour: false } as object)).toThrow('Did you mean "color"?');
});
