// Files in and out of the page. Nothing leaves the browser.
import type { Replay } from 'pacman-gym';
import type { MazeText } from '../editor/maze-text.js';
import { nameOf } from '../games.js';
import { h } from './dom.js';

const MAZE_EXTENSIONS = { lay: 'lay', lvl: 'lvl', jumanji: 'txt', kata: 'json', cells: 'json' };

const picker = h('input', { type: 'file', hidden: true });

/** Passes on each file that is dropped anywhere on the page, or chosen after `chooseFile`. */
export function acceptDrops(open: (file: File) => Promise<void>): void {
  const { body } = document;
  body.append(picker);
  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.value = '';
    if (file) void open(file);
  };
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    body.classList.add('dropping');
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? body.classList.remove('dropping'));
  addEventListener('drop', (event) => {
    body.classList.remove('dropping');
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void open(file);
  });
}

export const chooseFile = (): void => picker.click();

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  // Some browsers read the file only after the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

export function downloadReplay(replay: Replay, name = `${nameOf(replay.envId).toLowerCase()}-replay`): void {
  download(`${name}.json`, `${JSON.stringify(replay, null, 2)}\n`);
}

export function downloadMaze({ text, format }: MazeText, name: string): void {
  download(`${name}.${MAZE_EXTENSIONS[format]}`, text);
}
