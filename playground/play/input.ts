// Keys and on-screen buttons, wired to the players' steering.
import { MOVES } from '../board/tiles.js';
import { iconButton, keyHelp } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { lettersAt } from '../ui/keys.js';
import type { MatchSettings, Match } from './match.js';
import type { Steering } from './steering.js';

/** In the order of the actions. Codes name places on the keyboard, so W, A, S and D suit any layout. */
const ARROWS = ['ArrowUp', 'ArrowRight', 'ArrowLeft', 'ArrowDown'];
const LETTERS = ['KeyW', 'KeyD', 'KeyA', 'KeyS'];

export interface Input {
  /** One for each person who plays. */
  readonly pads: HTMLElement[];
  readonly help: HTMLElement;
  /** Whether the key steers anyone. */
  has(event: KeyboardEvent): boolean;
  press(event: KeyboardEvent): void;
}

export function connectInput(match: Match, signal: AbortSignal): Input {
  const { pacman, ghost } = match.settings;
  const players: { name: string; codes: string[]; steering: Steering }[] = [];
  if (ghost === 'human') {
    // Against an agent, the arrows are free for the ghost too.
    const codes = pacman === 'human' ? LETTERS : [...LETTERS, ...ARROWS];
    players.push({ name: 'Ghost', codes, steering: match.ghostKeys });
  }
  if (pacman === 'human') players.push({ name: 'Pac-Man', codes: ARROWS, steering: match.pacmanKeys });

  const steer = (code: string, change: (steering: Steering, action: number) => void): void => {
    const player = players.find(({ codes }) => codes.includes(code));
    if (player) change(player.steering, MOVES[player.codes.indexOf(code) % MOVES.length].action);
  };
  addEventListener('keyup', ({ code }) => steer(code, (steering, action) => steering.release(action)), {
    signal,
  });
  addEventListener('blur', () => players.forEach(({ steering }) => steering.releaseAll()), { signal });
  return {
    pads: players.map(({ name, steering }) => directionPad(name, steering)),
    help: helpFor(match.settings),
    has: ({ code }) => players.some(({ codes }) => codes.includes(code)),
    press: ({ code, repeat }) => steer(code, (steering, action) => repeat || steering.press(action)),
  };
}

function helpFor({ pacman, ghost }: MatchSettings): HTMLElement {
  const help = keyHelp();
  void lettersAt(LETTERS).then(([up, right, left, down]) => {
    const steering: [string, string][] = [];
    if (pacman === 'human') steering.push(['← ↑ ↓ →', 'Pac-Man']);
    if (ghost === 'human') steering.push([`${up} ${left} ${down} ${right}`, 'ghost']);
    help.append(...keyHelp(...steering, ['P', 'pause'], ['Esc', 'end']).children);
  });
  return help;
}

function directionPad(player: string, steering: Steering): HTMLElement {
  const buttons = MOVES.map(({ action, name }) => {
    const element = iconButton(`${player} ${name}`, name);
    element.classList.add(name);
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      steering.press(action);
    };
    element.onlostpointercapture = () => steering.release(action);
    element.oncontextmenu = (event) => event.preventDefault();
    // A click from the keyboard or a screen reader comes with no pointer.
    element.onclick = ({ detail }) => {
      if (detail > 0) return;
      steering.press(action);
      steering.release(action);
    };
    return element;
  });
  const className = `pad ${player === 'Ghost' ? 'ghost-pad' : 'pacman-pad'}`;
  return h('div', { className, role: 'group', ariaLabel: `Steer ${player}` }, ...buttons);
}
