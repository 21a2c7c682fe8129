import { PacmanGymError } from 'pacman-gym';
import { nameOf } from '../games.js';
import { h } from '../ui/dom.js';
import { showMistake } from '../ui/messages.js';
import type { Screen } from '../ui/view.js';
import { EpisodeViewer } from './episode-viewer.js';
import { readReplay, replayEpisode } from './frames.js';

/** Its address holds the whole replay. */
export const replayScreen: Screen<'replay'> = (address, signal) => {
  if (address.replay === undefined)
    throw new PacmanGymError('Its replay is missing. Check that the whole link was copied.');
  const replay = readReplay(address.replay);
  const [name, game] = [address.name ?? 'A replay', nameOf(replay.envId)];
  const subject = h(
    'p',
    { className: 'replay-name' },
    h('bdi', {}, name),
    !name.includes(game) && ` (${game})`,
  );
  const viewer = new EpisodeViewer(subject, signal);
  viewer.clear(address.step);
  viewer.show(replayEpisode(replay), signal).catch(showMistake);
  return {
    title: 'Replay',
    element: viewer.element,
    address: () => ({ ...address, step: viewer.playback.pausedStep }),
    link: () => ({ ...address, step: viewer.playback.step }),
    onKey: (key, event) => viewer.onKey(key, event),
  };
};
