// Mazes: paint one, see its problems, and then play it, train on it or send it.
import { envIds, PacmanGymError } from 'pacman-gym';
import { type GameChoice, isOnOffer, levelAt, MAX_SIDE, mazeLevel, nameOf, UNNAMED_MAZE } from '../games.js';
import { builtInMaze } from '../internals.js';
import { library } from '../library/library.js';
import { Slot } from '../library/slot.js';
import type { Address } from '../ui/address.js';
import { button, checkbox, field, hint, keyHelp, panel, Readouts, row, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { chooseFile, downloadMaze } from '../ui/files.js';
import { showMessage } from '../ui/messages.js';
import { goTo, refreshAddress } from '../ui/navigation.js';
import type { Screen, View } from '../ui/view.js';
import { type Draft, fillWithDots, resize } from './draft.js';
import { MazeCanvas } from './maze-canvas.js';
import { MazeDocument } from './maze-document.js';
import { palette, starters } from './pickers.js';

const MIN_SIDE = 3;

/** An address that names no maze opens the latest drawing. A sample, or a link's maze, is kept once it is changed. */
export const editorScreen: Screen<'mazes'> = (address, signal) => {
  const { id, level } = levelAt(address);
  const { kept, maze, format } = address;
  const item = library.get('drawing', kept) ?? (maze === undefined ? library.list('drawing')[0] : undefined);
  let document: MazeDocument;
  if (item) document = new MazeDocument(item.content);
  else if (maze !== undefined) document = MazeDocument.fromFile(maze, format);
  else document = new MazeDocument({ versions: [{ draft: builtInMaze('small') }] });
  if ((!item && address.game) || !isOnOffer(document.rules)) document.rules = id;
  return new EditorView(
    document,
    new Slot('drawing', maze === undefined ? UNNAMED_MAZE : level, item),
    signal,
  );
};

class EditorView implements View {
  readonly title = 'Mazes';
  readonly element: HTMLElement;
  private readonly mazeCanvas: MazeCanvas;
  private readonly counts = new Readouts(['Dots', 'Power pellets', 'Ghosts']);
  private readonly problems = h('ul', { className: 'problems', ariaLive: 'polite' });
  private readonly keptAs = hint('');
  private readonly rules = h('div');
  private readonly sides = { width: this.sideInput('width'), height: this.sideInput('height') };
  private readonly undoButton = button('Undo', () => this.move(-1));
  private readonly redoButton = button('Redo', () => this.move(1));
  private readonly uses = [
    button('Play', () => this.use('play'), 'primary'),
    button('Watch', () => this.use('watch')),
    button('Train on it', () => this.use('train')),
    button('Save', () => downloadMaze(this.document.validation, this.slot.name)),
  ];
  /** Whether the drawing is still just what "Start from" gave, so that the next choice there may take its place. */
  private isStarter = false;

  constructor(
    private readonly document: MazeDocument,
    private slot: Slot<'drawing'>,
    signal: AbortSignal,
  ) {
    const place = hint('Drag to paint. The right button erases.');
    place.ariaLive = 'polite';
    this.mazeCanvas = new MazeCanvas(
      {
        draft: () => document.draft,
        change: (draft, amend) => this.change(draft, amend),
        announce: (text) => (place.textContent = text),
      },
      signal,
    );
    const fillButton = button('Fill with dots', () => this.change(fillWithDots(document.draft)));
    this.element = h(
      'section',
      { className: 'lab editor' },
      h('h1', { className: 'unseen' }, 'Mazes'),
      h('div', { className: 'panel viewer' }, palette(this.mazeCanvas), this.mazeCanvas.board.element, place),
      h(
        'div',
        { className: 'side' },
        panel(
          'Edit',
          row(this.undoButton, this.redoButton, fillButton),
          row(field('Width', this.sides.width), field('Height', this.sides.height)),
          checkbox('Mirror left and right', false, (checked) => (this.mazeCanvas.isMirrored = checked)),
        ),
        panel('Check', this.counts.element, this.problems),
        panel('Use', this.rules, row(...this.uses), this.keptAs),
        panel(
          'New drawing',
          starters((draft) => this.startFrom(draft)),
          row(button('Open a file…', chooseFile), hint('Or drop it here.')),
        ),
        keyHelp(['← ↑ ↓ →', 'move'], ['Space', 'paint'], ['Ctrl Z', 'undo'], ['Ctrl Y', 'redo']),
      ),
    );
    library.addEventListener('change', () => this.showName(), { signal });
    this.showRules();
    this.update();
  }

  address(): Address {
    return { screen: 'mazes', ...this.game()?.address, kept: this.slot.id };
  }

  link(): Address {
    if (this.game()) return this.address();
    throw new PacmanGymError('Only a maze that can be played has a link. Mend its problems first.');
  }

  onKey(key: string, { target }: KeyboardEvent): boolean {
    return target === this.mazeCanvas.board.canvas && this.mazeCanvas.onKey(key);
  }

  onShortcut(key: string, { shiftKey }: KeyboardEvent): boolean {
    if (key !== 'z' && key !== 'y') return false;
    this.move(key === 'y' || shiftKey ? 1 : -1);
    return true;
  }

  onMaze(name: string, text: string): void {
    this.slot = new Slot('drawing', name);
    this.document.open(text);
    this.showRules();
    this.keep();
  }

  /** The old drawing stays in the library, and Undo brings its picture back too. */
  private startFrom(draft: Draft): void {
    if (!this.isStarter) this.slot = new Slot('drawing', UNNAMED_MAZE);
    this.change(draft);
    this.isStarter = true;
  }

  private change(draft: Draft, amend = false): void {
    this.document.change(draft, amend);
    this.keep();
  }

  private move(by: -1 | 1): void {
    if (!this.document.canMove(by)) return;
    this.document.move(by);
    this.keep();
  }

  private keep(): void {
    this.isStarter = false;
    this.slot.save(this.document.saved());
    refreshAddress();
    this.update();
  }

  private game(): GameChoice | undefined {
    const { rules, file, isPlayable } = this.document.saved();
    return isPlayable ? mazeLevel(rules, this.slot.name, file) : undefined;
  }

  private use(screen: 'play' | 'watch' | 'train'): void {
    goTo({ screen, ...this.game()?.address });
  }

  private sideInput(side: 'width' | 'height'): HTMLInputElement {
    const input = h('input', {
      type: 'number',
      min: String(MIN_SIDE),
      max: String(MAX_SIDE),
      required: true,
    });
    input.onchange = () => {
      const { draft } = this.document;
      const size = { ...draft, [side]: input.valueAsNumber };
      if (input.validity.valid) return this.change(resize(draft, size.width, size.height));
      showMessage(`The ${side} is a whole number from ${MIN_SIDE} to ${MAX_SIDE}.`);
      this.update();
    };
    return input;
  }

  private showRules(): void {
    const games = select(
      envIds().map((id) => ({ label: nameOf(id), value: id })),
      (id) => id === this.document.rules,
      (id) => {
        this.document.rules = id;
        this.keep();
      },
    );
    this.rules.replaceChildren(field('Rules', games));
  }

  private showName(): void {
    const { id, name } = this.slot;
    this.keptAs.textContent = id ? `In Your work as "${name}".` : 'Change it, and it goes into Your work.';
  }

  private update(): void {
    const { draft, validation } = this.document;
    const { maze, problems } = validation;
    this.counts.show({
      Dots: maze?.dots ?? '–',
      'Power pellets': maze?.powerPellets ?? '–',
      Ghosts: draft.ghosts.length,
    });
    const items = problems.map((problem) => h('li', { className: maze ? 'warning' : 'error' }, problem));
    this.problems.replaceChildren(
      ...(items.length > 0 ? items : [h('li', { className: 'fine' }, 'No problems.')]),
    );
    [this.sides.width.valueAsNumber, this.sides.height.valueAsNumber] = [draft.width, draft.height];
    this.undoButton.disabled = !this.document.canMove(-1);
    this.redoButton.disabled = !this.document.canMove(1);
    for (const use of this.uses) use.disabled = !maze;
    this.showName();
    this.mazeCanvas.draw();
  }
}
