import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { goTo } from '../ui/navigation.js';
import { library } from './library.js';

const WARNINGS = {
  off: 'This browser does not let the page keep your work. Download what you need before you leave.',
  full: "This browser's storage is full, so your latest work is not kept. Delete something, or download it before you leave.",
};

/** A banner that shows for as long as work cannot be stored. The browser then asks before the page is closed. */
export function storageWarning(): HTMLElement {
  const text = h('p', { role: 'alert' });
  const open = button('Your work', () => goTo({ screen: 'library' }));
  const banner = h('div', { className: 'banner' }, text, open);
  const update = (): void => {
    const warning = library.problem ? WARNINGS[library.problem] : '';
    banner.hidden = !warning;
    if (warning !== text.textContent) text.textContent = warning;
  };
  update();
  library.addEventListener('change', update);
  addEventListener('beforeunload', (event) => {
    const work = [...library.list('drawing'), ...library.list('agent')];
    if (work.some((item) => library.isAtRisk(item))) event.preventDefault();
  });
  return banner;
}
