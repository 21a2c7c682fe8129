import { PacmanGymError } from 'pacman-gym';
import { type Address, formatAddress } from './address.js';
import { h } from './dom.js';
import { showNotice } from './messages.js';

/** The link is shown too, since a page may be denied the clipboard. */
export async function copyLink(address: Address): Promise<void> {
  const hash = formatAddress(address);
  if (!hash)
    throw new PacmanGymError('This is too large for a link. Download the maze or the replay, and send that.');
  const { href } = new URL(hash, location.href);
  const box = h('input', { type: 'text', readOnly: true, value: href, ariaLabel: 'Link' });
  box.onfocus = () => box.select();
  try {
    await navigator.clipboard.writeText(href);
    showNotice('The link is copied.', box);
  } catch {
    showNotice('Copy this link:', box);
    box.focus();
  }
}
