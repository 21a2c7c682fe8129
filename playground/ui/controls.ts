// Labelled controls and panels, shared by the screens.
import { type GameChoice, isSameGame, nameOf, titleOf } from '../games.js';
import { glyph, h } from './dom.js';

const ICONS = {
  up: 'M8 3l6 9H2z',
  right: 'M13 8l-9 6V2z',
  left: 'M3 8l9-6v12z',
  down: 'M8 13L2 4h12z',
  pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  previous: 'M2 2h2v12H2zM5 8l9-6v12z',
  next: 'M12 2h2v12h-2zM11 8l-9 6V2z',
};

export type IconName = keyof typeof ICONS;

export const icon = (name: IconName): SVGSVGElement => glyph(16, 16, ICONS[name]);

export function button(label: string, onclick: () => void, className = ''): HTMLButtonElement {
  return h('button', { type: 'button', className, onclick }, label);
}

export function iconButton(label: string, name: IconName, onclick?: () => void): HTMLButtonElement {
  return h(
    'button',
    { type: 'button', className: 'icon', ariaLabel: label, title: label, onclick },
    icon(name),
  );
}

let fields = 0;

export function field(label: string, control: HTMLElement, ...after: HTMLElement[]): HTMLElement {
  control.id = `field-${++fields}`;
  return h('div', { className: 'field' }, h('label', { htmlFor: control.id }, label), control, ...after);
}

export interface Choice<Value> {
  readonly label: string;
  readonly value: Value;
  readonly group?: string;
}

export function select<Value>(
  choices: readonly Choice<Value>[],
  isChosen: (value: Value) => boolean,
  onChoose: (value: Value) => void,
): HTMLSelectElement {
  const element = h('select', { onchange: () => onChoose(choices[Number(element.value)].value) });
  const groups = new Map<string | undefined, HTMLElement>([[undefined, element]]);
  choices.forEach(({ label, value, group }, index) => {
    if (!groups.has(group)) groups.set(group, element.appendChild(h('optgroup', { label: group })));
    groups.get(group)?.append(h('option', { value: String(index), selected: isChosen(value) }, label));
  });
  return element;
}

/** `chosen` is on offer even if `games` lacks it, as with a maze from a link. */
export function gameSelect(
  games: readonly GameChoice[],
  chosen: GameChoice,
  onChoose: (game: GameChoice) => void,
): HTMLSelectElement {
  const isChosen = (game: GameChoice): boolean => isSameGame(game, chosen);
  const offered = games.some(isChosen) ? games : [...games, chosen];
  const choices = offered.map((game) => ({ label: titleOf(game), value: game, group: nameOf(game.id) }));
  return select(choices, isChosen, onChoose);
}

export function checkbox(label: string, checked: boolean, onToggle: (checked: boolean) => void): HTMLElement {
  const input = h('input', { type: 'checkbox', checked, onchange: () => onToggle(input.checked) });
  return h('label', { className: 'check' }, input, label);
}

export function panel(title: string, ...content: (Node | string)[]): HTMLElement {
  return h('section', { className: 'panel', ariaLabel: title }, h('h2', {}, title), ...content);
}

export const hint = (text: string): HTMLElement => h('p', { className: 'hint' }, text);

export const row = (...content: Node[]): HTMLElement => h('div', { className: 'row' }, ...content);

/** A line such as "Q back", with the keys drawn as keys. */
export function keyHelp(...bindings: [keys: string, effect: string][]): HTMLElement {
  const entries = bindings.map(([keys, effect]) =>
    h('span', {}, ...keys.split(' ').map((key) => h('kbd', {}, key)), ` ${effect}`),
  );
  return h('p', { className: 'key-help' }, ...entries);
}

/** A row of named figures. */
export class Readouts<Name extends string> {
  readonly element = h('dl', { className: 'readouts' });
  private readonly values = new Map<string, HTMLElement>();

  constructor(names: readonly Name[]) {
    for (const name of names) {
      const value = h('dd', { ariaLabel: name }, '–');
      this.values.set(name, value);
      this.element.append(h('div', {}, h('dt', {}, name), value));
    }
  }

  show(figures: Partial<Record<Name, string | number | Node>>): void {
    for (const [name, figure] of Object.entries(figures))
      this.values.get(name)?.replaceChildren(figure instanceof Node ? figure : String(figure));
  }
}
