import type { GameChoice } from '../games.js';
import { field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { playSound } from '../ui/sound.js';
import { bestScores, LONGEST_NAME } from './scores.js';

let lastName = '';

/** Asks whose best score this is, and saves it. */
export function nameEntry(game: GameChoice, score: number, onSaved: () => void): HTMLElement {
  const name = h('input', {
    type: 'text',
    value: lastName,
    maxLength: LONGEST_NAME,
    autocomplete: 'off',
    spellcheck: false,
  });
  name.onfocus = () => name.select();
  const save = h('button', { className: 'primary' }, 'Save');
  const form = h('form', { className: 'name-entry' }, field('A best score! Your name', name), save);
  form.onsubmit = (event) => {
    event.preventDefault();
    lastName = name.value;
    const place = bestScores.add(game, name.value, score);
    playSound('choose');
    const outcome = bestScores.problem ?? 'It is saved.';
    form.replaceWith(
      h('p', { className: 'note', role: 'status' }, `Number ${place} in the best scores. ${outcome}`),
    );
    onSaved();
  };
  return form;
}
