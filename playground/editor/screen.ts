// Mazes: paint one, see its problems, and then play it, train on it or save it.
import { envIds } from 'pacman-gym';
import { type GameChoice, MAX_SIDE, nameOf } from '../games.js';
import { BUILT_IN_MAZES, builtInMaze, generateMaze } from '../internals.js';
import { gameScreen } from '../play/screen.js';
import { trainScreen } from '../train/screen.js';
import { settings } from '../train/settings.js';
import { button, checkbox, field, keyHelp, panel, Readouts, row, select } from '../ui/controls.js';
import { glyph, h } from '../ui/dom.js';
import { chooseFile, download } from '../ui/files.js';
import { showMessage } from '../ui/messages.js';
import { goTo, type Screen } from '../ui/navigation.js';
import { blankDraft, type Draft, fillWithDots, resize, type Tool } from './draft.js';
import { MazeCanvas, TOOL_NAMES } from './maze-canvas.js';
import { ownMaze } from './maze-document.js';

const MIN_SIDE = 3;
const EXTENSIONS = { lay: 'lay', lvl: 'lvl', jumanji: 'txt', kata: 'json', cells: 'json' };

const TOOL_ICONS: Record<Tool, string> = {
  wall: 'M1 1h14v14H1z',
  floor: 'M1 1h14v14H1zM2 2v12h12V2z',
  dot: 'M6 8a2 2 0 1 0 4 0a2 2 0 1 0-4 0',
  powerPellet: 'M3 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0',
  pacman: 'M6.5 8l8-4.3A7.8 7.8 0 1 0 14.5 12.3z',
  ghost: 'M1 15V8a7 7 0 0 1 14 0v7l-3.5-2.5L8 15l-3.5-2.5z',
  door: 'M0 7h16v2H0z',
};

export const editorScreen: Screen = (signal) => {
  const view = new EditorView(signal);
  const { mazeCanvas, element } = view;
  return {
    title: 'Mazes',
    element,
    onKey: (key, { target }) => target === mazeCanvas.board.canvas && mazeCanvas.onKey(key),
  };
};

const currentDraft = (): Draft => ownMaze.current?.draft ?? builtInMaze('small');

class EditorView {
  readonly element: HTMLElement;
  readonly mazeCanvas: MazeCanvas;
  private readonly counts = new Readouts(['Dots', 'Power pellets', 'Ghosts']);
  private readonly problems = h('ul', { className: 'problems', ariaLive: 'polite' });
  private readonly sides = { width: this.sideInput('width'), height: this.sideInput('height') };
  private readonly undoButton = button('Undo', () => this.undo());
  private readonly uses = [
    button('Play', () => this.use((game) => goTo(gameScreen({ game, pacman: 'human' }))), 'primary'),
    button('Train on it', () => this.use(trainOn)),
    button('Save', save),
  ];

  constructor(signal: AbortSignal) {
    if (!ownMaze.current) ownMaze.showSample(currentDraft());
    const place = h(
      'p',
      { className: 'hint', ariaLive: 'polite' },
      'Drag to paint. The right button erases.',
    );
    this.mazeCanvas = new MazeCanvas(
      {
        draft: currentDraft,
        change: (draft, amend) => this.change(draft, amend),
        announce: (text) => (place.textContent = text),
      },
      signal,
    );
    const rules = envIds().map((id) => ({ label: nameOf(id), value: id }));
    this.element = h(
      'section',
      { className: 'lab editor' },
      h('h1', { className: 'unseen' }, 'Mazes'),
      h('div', { className: 'panel viewer' }, this.palette(), this.mazeCanvas.board.element, place),
      h(
        'div',
        { className: 'side' },
        panel('Check', this.counts.element, this.problems),
        panel(
          'Use',
          field(
            'Rules',
            select(
              rules,
              (id) => id === ownMaze.rules,
              (id) => (ownMaze.rules = id),
            ),
          ),
          row(...this.uses),
        ),
        panel(
          'Edit',
          row(field('Width', this.sides.width), field('Height', this.sides.height)),
          row(
            this.undoButton,
            button('Fill with dots', () => this.change(fillWithDots(currentDraft()))),
          ),
          checkbox('Mirror left and right', false, (checked) => (this.mazeCanvas.isMirrored = checked)),
        ),
        panel(
          'Begin again',
          this.starters(),
          row(button('Open a file…', chooseFile), h('p', { className: 'hint' }, 'Or drop it here.')),
        ),
        keyHelp(['← ↑ ↓ →', 'move'], ['Space', 'paint'], ['Q', 'back']),
      ),
    );
    this.update();
  }

  private palette(): HTMLElement {
    const tools = (Object.keys(TOOL_NAMES) as Tool[]).map((tool) => {
      const onchange = (): Tool => (this.mazeCanvas.tool = tool);
      const input = h('input', {
        type: 'radio',
        name: 'tool',
        checked: tool === this.mazeCanvas.tool,
        onchange,
      });
      return h(
        'label',
        { className: `tool tool-${tool}` },
        input,
        glyph(16, 16, TOOL_ICONS[tool]),
        TOOL_NAMES[tool],
      );
    });
    return h('div', { className: 'palette', role: 'radiogroup', ariaLabel: 'Paint with' }, ...tools);
  }

  private starters(): HTMLElement {
    const makers: [string, () => Draft][] = [
      ['Choose…', currentDraft],
      ['An empty room', () => blankDraft(19, 11)],
      ['A generated maze', () => generateMaze({ id: Math.floor(Math.random() * 2 ** 31) })],
      ...BUILT_IN_MAZES.map((name): [string, () => Draft] => [name, () => builtInMaze(name)]),
    ];
    const choices = makers.map(([label, value]) => ({ label, value }));
    return field(
      'Start from',
      select(
        choices,
        () => false,
        (make) => this.change(make()),
      ),
    );
  }

  private sideInput(side: 'width' | 'height'): HTMLInputElement {
    const input = h('input', {
      type: 'number',
      min: String(MIN_SIDE),
      max: String(MAX_SIDE),
      required: true,
    });
    input.onchange = () => {
      const size = { ...currentDraft(), [side]: input.valueAsNumber };
      if (input.validity.valid) return this.change(resize(currentDraft(), size.width, size.height));
      showMessage(`The ${side} is a whole number from ${MIN_SIDE} to ${MAX_SIDE}.`);
      this.update();
    };
    return input;
  }

  private change(draft: Draft, amend = false): void {
    ownMaze.change(draft, amend);
    this.update();
  }

  private undo(): void {
    ownMaze.undo();
    this.update();
  }

  private use(action: (game: GameChoice) => void): void {
    ownMaze.isOwn = true;
    const game = ownMaze.gameUnder(ownMaze.rules);
    if (game) action(game);
  }

  private update(): void {
    if (!ownMaze.current) return;
    const { draft, validation } = ownMaze.current;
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
    this.undoButton.disabled = !ownMaze.canUndo;
    for (const use of this.uses) use.disabled = !maze;
    this.mazeCanvas.draw();
  }
}

function trainOn(game: GameChoice): void {
  settings.game = game;
  goTo(trainScreen);
}

function save(): void {
  const { validation } = ownMaze.current ?? {};
  if (validation) download(`maze.${EXTENSIONS[validation.format]}`, validation.text);
}
