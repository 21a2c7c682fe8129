import { openFile } from './dropped-file.js';
import { editorScreen } from './editor/screen.js';
import { library } from './library/library.js';
import { libraryScreen } from './library/screen.js';
import { storageWarning } from './library/warning.js';
import { mainMenu } from './main-menu.js';
import { registerOwnEnvs } from './own-envs.js';
import { scoresScreen } from './play/scores-screen.js';
import { gameScreen } from './play/screen.js';
import { setupScreen } from './play/setup.js';
import { trainScreen } from './train/screen.js';
import { acceptDrops } from './ui/files.js';
import { describeError, showMessage } from './ui/messages.js';
import { startNavigation } from './ui/navigation.js';
import type { Screens } from './ui/view.js';
import { replayScreen } from './watch/replay-screen.js';
import { watchScreen } from './watch/screen.js';

const SCREENS: Screens = {
  menu: mainMenu,
  'one-player': setupScreen,
  'two-players': setupScreen,
  play: gameScreen,
  watch: watchScreen,
  replay: replayScreen,
  train: trainScreen,
  mazes: editorScreen,
  library: libraryScreen,
  scores: scoresScreen,
};

// Whatever goes wrong is said in the page. A bug still reaches the console too.
addEventListener('error', ({ error }) => error && showMessage(describeError(error)));
addEventListener('unhandledrejection', ({ reason }) => showMessage(describeError(reason)));

const [leftOut] = await Promise.all([registerOwnEnvs(), library.open()]);
acceptDrops(openFile);
// Not awaited: a screen may load TF.js, whose chunk waits for this module to finish.
void startNavigation(SCREENS, storageWarning());
if (leftOut.length > 0) showMessage(leftOut.join(' '));
