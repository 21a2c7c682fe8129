import type { Scene } from 'pacman-gym';
import { describe, type GameChoice } from '../games.js';
import { Readouts } from '../ui/controls.js';
import { glyph, h } from '../ui/dom.js';
import { pixelText } from '../ui/pixel-text.js';

const MAX_LIFE_ICONS = 5;

/** The figures above a game. */
export class Status {
  private readonly readouts = new Readouts(['Score', 'Best', 'Level', 'Lives']);
  readonly element = this.readouts.element;

  /** A game with no table of best scores has no `best`. */
  constructor(
    private readonly game: GameChoice,
    private readonly best?: number,
  ) {}

  show({ score, level, lives }: Scene): void {
    const hasLives = describe(this.game.id).agents.length > 1;
    const icons = Array.from({ length: Math.min(lives, MAX_LIFE_ICONS) }, () =>
      glyph(16, 16, 'M6.5 8l8-4.3A7.8 7.8 0 1 0 14.5 12.3z'),
    );
    this.readouts.show({
      Score: pixelText(String(score)),
      Best: pixelText(this.best === undefined ? '-' : String(Math.max(this.best, score))),
      Level: pixelText(String(level)),
      Lives: hasLives
        ? h('span', { className: 'lives' }, ...icons, h('span', { className: 'unseen' }, String(lives)))
        : pixelText('-'),
    });
  }
}
