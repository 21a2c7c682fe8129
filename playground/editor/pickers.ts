// The editor's two lists: what to paint with, and what to start from.
import { BUILT_IN_MAZES, builtInMaze, generateMaze } from '../internals.js';
import { type Choice, field, select } from '../ui/controls.js';
import { glyph, h } from '../ui/dom.js';
import { blankDraft, type Draft, type Tool } from './draft.js';
import { type MazeCanvas, TOOL_NAMES } from './maze-canvas.js';

const TOOL_ICONS: Record<Tool, string> = {
  wall: 'M1 1h14v14H1z',
  floor: 'M1 1h14v14H1zM2 2v12h12V2z',
  dot: 'M6 8a2 2 0 1 0 4 0a2 2 0 1 0-4 0',
  powerPellet: 'M3 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0',
  pacman: 'M6.5 8l8-4.3A7.8 7.8 0 1 0 14.5 12.3z',
  ghost: 'M1 15V8a7 7 0 0 1 14 0v7l-3.5-2.5L8 15l-3.5-2.5z',
  door: 'M0 7h16v2H0z',
};

export function palette(canvas: MazeCanvas): HTMLElement {
  const tools = (Object.keys(TOOL_NAMES) as Tool[]).map((tool) => {
    const onchange = (): Tool => (canvas.tool = tool);
    const input = h('input', { type: 'radio', name: 'tool', checked: tool === canvas.tool, onchange });
    const picture = glyph(16, 16, TOOL_ICONS[tool]);
    return h('label', { className: `tool tool-${tool}` }, input, picture, TOOL_NAMES[tool]);
  });
  return h('div', { className: 'palette', role: 'radiogroup', ariaLabel: 'Paint with' }, ...tools);
}

export function starters(onChoose: (draft: Draft) => void): HTMLElement {
  const choices: Choice<(() => Draft) | undefined>[] = [
    { label: 'Choose…', value: undefined },
    { label: 'An empty room', value: () => blankDraft(19, 11) },
    { label: 'A generated maze', value: () => generateMaze({ id: Math.floor(Math.random() * 2 ** 31) }) },
    ...BUILT_IN_MAZES.map((name) => ({ label: name, value: () => builtInMaze(name) })),
  ];
  const list = select(
    choices,
    () => false,
    (make) => make && onChoose(make()),
  );
  return field('Start from', list);
}
