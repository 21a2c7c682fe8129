import type { GameChoice } from '../games.js';
import { field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { playSound } from '../ui/sound.js';
import { bestScores, LONGEST_NAME } from './scores.js';

let lastName = '';

/** Saves a game's score if it is among the best, before anyone has been asked for a name. */
export function saveScore(game: GameChoice, play: string, score: number): void {
  const earlier = bestScores.of(game).find((other) => other.play === play);
  if (earlier ? score > earlier.score : bestScores.qualifies(game, score))
    bestScores.add(game, earlier?.name ?? lastName, score, play);
}

/** Asks whose best score this is, if it is one. Each letter is saved as it is typed. */
export function nameEntry(game: GameChoice, play: string, onDone: () => void): HTMLElement | undefined {
  const scores = bestScores.of(game);
  const entry = scores.find((other) => other.play === play);
  if (!entry) return undefined;
  const name = h('input', {
    type: 'text',
    value: entry.name,
    maxLength: LONGEST_NAME,
    autocomplete: 'off',
    spellcheck: false,
  });
  const place = `Number ${scores.indexOf(entry) + 1} in the best scores.`;
  const outcome = (): string => `${place}\n${bestScores.problem ?? 'It is saved.'}`;
  const note = h('p', { className: 'note', role: 'status' }, outcome());
  const done = h('button', { className: 'primary' }, 'Save');
  const form = h('form', { className: 'name-entry' }, field('A best score! Your name', name), done);
  name.onfocus = () => name.select();
  name.oninput = () => {
    bestScores.add(game, (lastName = name.value), entry.score, play);
    if (note.textContent !== outcome()) note.textContent = outcome();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    playSound('choose');
    form.remove();
    onDone();
  };
  return h('div', { className: 'stack' }, form, note);
}
