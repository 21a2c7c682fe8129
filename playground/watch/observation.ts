// Pictures of what an agent observes, for each kind of space.
import { ACTION_NAMES, type BoxSpace, type Observation, type Space } from 'pacman-gym';
import { contextOf, h } from '../ui/dom.js';

export interface ObservationView {
  readonly element: HTMLElement;
  show(observation: Observation): void;
}

const DIRECTIONS = ACTION_NAMES.slice(1);
/** The width in pixels of the picture of a vector's unnamed entries. */
const STRIP_WIDTH = 48;

export function observationView(space: Space): ObservationView {
  if (space.type === 'discrete') {
    const element = h('p');
    return { element, show: (state) => (element.textContent = `State ${String(state)} of ${space.n}`) };
  }
  const { element, painters } = space.shape.length === 3 ? planesOf(space) : entriesOf(space);
  return {
    element,
    show(observation) {
      if (typeof observation !== 'number') for (const paint of painters) paint(observation);
    },
  };
}

type Painter = (values: ArrayLike<number>) => void;

interface Layout {
  readonly element: HTMLElement;
  readonly painters: Painter[];
}

/** A table of the facts that every direction has, then the other named entries, then a picture of the rest. */
function entriesOf({ names = [], shape: [size], high }: BoxSpace): Layout {
  const painters: Painter[] = [];
  const placed = new Set<string>();
  const heatCell = (tag: 'td' | 'dd', name: string): HTMLElement => {
    const [cell, index] = [h(tag, { className: 'heat', title: name }), names.indexOf(name)];
    placed.add(name);
    painters.push((values) => {
      cell.textContent = values[index].toFixed(2);
      cell.style.setProperty('--heat', String(Math.abs(values[index]) / high));
    });
    return cell;
  };

  const facts = names
    .flatMap((name) => /^up\.(.+)/.exec(name)?.[1] ?? [])
    .filter((fact) => DIRECTIONS.every((way) => names.includes(`${way}.${fact}`)));
  const rows = facts.map((fact) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, fact),
      ...DIRECTIONS.map((way) => heatCell('td', `${way}.${fact}`)),
    ),
  );
  const head = h('tr', {}, h('td'), ...DIRECTIONS.map((way) => h('th', { scope: 'col' }, way)));
  const others = names
    .filter((name) => !placed.has(name))
    .map((name) => h('div', {}, h('dt', {}, name), heatCell('dd', name)));

  const element = h(
    'div',
    { className: 'observation' },
    rows.length > 0 && h('table', {}, head, ...rows),
    h('dl', {}, ...others),
  );
  const unnamed = size - names.length;
  if (unnamed > 0) {
    const strip = plane(
      `${unnamed} more values`,
      STRIP_WIDTH,
      Math.ceil(unnamed / STRIP_WIDTH),
      high,
      (pixel) => names.length + pixel,
    );
    element.append(strip.element);
    painters.push(...strip.painters);
  }
  return { element, painters };
}

function planesOf({ shape, channels, names, high }: BoxSpace): Layout {
  const isFirst = channels === 'first';
  const [count, height, width] = isFirst ? shape : [shape[2], shape[0], shape[1]];
  const planes = Array.from({ length: count }, (_, index) =>
    plane(names?.[index] ?? `plane ${index}`, width, height, high, (pixel) =>
      isFirst ? index * width * height + pixel : pixel * count + index,
    ),
  );
  return {
    element: h('div', { className: 'planes' }, ...planes.map(({ element }) => element)),
    painters: planes.flatMap(({ painters }) => painters),
  };
}

/** A picture whose pixels are as bright as their values. */
function plane(
  name: string,
  width: number,
  height: number,
  high: number,
  indexOf: (pixel: number) => number,
): Layout {
  const canvas = h('canvas', { width, height, role: 'img', ariaLabel: name });
  const context = contextOf(canvas);
  const image = context.createImageData(width, height);
  image.data.fill(255);
  const paint: Painter = (values) => {
    for (let pixel = 0; pixel < width * height; pixel++)
      image.data[4 * pixel + 3] = (255 * Math.abs(values[indexOf(pixel)] ?? 0)) / high;
    context.putImageData(image, 0, 0);
  };
  return {
    element: h('figure', { className: 'plane' }, canvas, h('figcaption', {}, name)),
    painters: [paint],
  };
}
