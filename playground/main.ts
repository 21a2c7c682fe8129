import { openFile } from './dropped-file.js';
import { mainMenu } from './main-menu.js';
import { registerOwnEnvs } from './own-envs.js';
import { acceptDrops } from './ui/files.js';
import { showError, showMessage } from './ui/messages.js';
import { startAt } from './ui/navigation.js';

// Whatever goes wrong is said in the page. A bug still reaches the console too.
addEventListener('error', ({ error }) => error && showError(error));
addEventListener('unhandledrejection', ({ reason }) => showError(reason));

const leftOut = await registerOwnEnvs();
acceptDrops(openFile);
startAt(mainMenu);
if (leftOut.length > 0) showMessage(leftOut.join(' '));
