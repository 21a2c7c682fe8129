type Child = Node | string | false | undefined;

/** Markup is never set from a string, so a user's text stays text. */
type Properties<Element> = Partial<Omit<Element, 'innerHTML' | 'outerHTML' | 'style'>>;

/** Makes an element. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** A one-path picture in the colour of the text around it, hidden from screen readers. */
export function glyph(width: number, height: number, outline: string): SVGSVGElement {
  const namespace = 'http://www.w3.org/2000/svg';
  const picture = document.createElementNS(namespace, 'svg');
  picture.setAttribute('viewBox', `0 0 ${width} ${height}`);
  picture.setAttribute('aria-hidden', 'true');
  picture.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', outline);
  return picture;
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  return context;
}

/** Calls back with an element's size, at first and whenever it changes. */
export function watchSize(
  element: Element,
  signal: AbortSignal,
  onSize: (size: DOMRectReadOnly) => void,
): void {
  const observer = new ResizeObserver(([{ contentRect }]) => onSize(contentRect));
  observer.observe(element);
  signal.addEventListener('abort', () => observer.disconnect());
}
