import type { GhostFigure } from '../../env/render/scene.js';

export type Frame = [
  score: number,
  lives: number,
  pacman: [x: number, y: number, degrees: number],
  ghosts: [x: number, y: number, look: GhostFigure['look']][],
  fruit: [x: number, y: number] | null,
  /** The dots and pellets that went or came back since the last frame, by their place in the drawing. */
  toggled: number[],
];

/** Brings the page's games to life. Its source text is the page's script, so it may use nothing outside itself. */
export function startPlayers(): void {
  const FRAME_MILLISECONDS = 60;

  for (const figure of Array.from(document.querySelectorAll<HTMLElement>('[data-frames]'))) {
    const frames = JSON.parse(figure.dataset.frames ?? '') as Frame[];
    const all = <Part extends Element>(selector: string): Part[] =>
      Array.from(figure.querySelectorAll<Part>(selector));
    const [food, ghosts, [pacman], [fruit]] = ['.food', '.ghost', '.pacman', '.fruit'].map(all<SVGElement>);
    const [[button], [slider], [status]] = ['button', 'input', 'output'].map(all<HTMLInputElement>);
    let shown = 0;
    let timer: number | undefined;

    const show = (step: number): void => {
      while (shown !== step) {
        const crossed = step > shown ? ++shown : shown--;
        for (const index of frames[crossed][5]) food[index].classList.toggle('gone');
      }
      const [score, lives, [x, y, degrees], figures, fruitAt] = frames[step];
      pacman.setAttribute('transform', `translate(${x} ${y}) rotate(${degrees})`);
      figures.forEach(([x, y, look], index) => {
        ghosts[index].setAttribute('transform', `translate(${x} ${y})`);
        ghosts[index].dataset.look = look;
      });
      fruit.classList.toggle('gone', !fruitAt);
      if (fruitAt) fruit.setAttribute('transform', `translate(${fruitAt.join(' ')})`);
      slider.value = String(step);
      status.textContent = `step ${step}, score ${score}, lives ${lives}`;
    };
    const pause = (): void => {
      window.clearInterval(timer);
      timer = undefined;
      button.textContent = 'Play';
    };
    const play = (): void => {
      if (shown === frames.length - 1) show(0);
      timer = window.setInterval(
        () => (shown < frames.length - 1 ? show(shown + 1) : pause()),
        FRAME_MILLISECONDS,
      );
      button.textContent = 'Pause';
    };

    button.addEventListener('click', () => (timer === undefined ? play() : pause()));
    slider.addEventListener('input', () => show(Number(slider.value)));
    show(0);
  }
}
