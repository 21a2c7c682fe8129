import { PacmanGymError } from 'pacman-gym';
import { type Address, formatAddress } from './address.js';
import { h } from './dom.js';
import { showNotice } from './messages.js';

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

/** The link is shown too, since a page may be denied the clipboard. */
export async function copyLink(address: Address): Promise<void> {
  const hash = formatAddress(address);
  if (!hash)
    throw new PacmanGymError('This is too large for a link. Download the maze or the replay, and send that.');
  const { href } = new URL(hash, location.href);
  const box = h('input', { type: 'text', readOnly: true, value: href, ariaLabel: 'Link' });
  box.onfocus = () => box.select();
  const reach = LOOPBACK.includes(location.hostname)
    ? ` To open it, another computer must run "pacman-gym play --port ${location.port}".`
    : '';
  try {
    await navigator.clipboard.writeText(href);
    showNotice(`The link is copied.${reach}`, box);
  } catch {
    showNotice(`Copy this link.${reach}`, box);
    box.focus();
  }
}
