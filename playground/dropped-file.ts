// Works out what a user's file is, and opens the screen for it. A bad file changes nothing.
import { PacmanGymError, parseMaze, parseReplay, playReplay } from 'pacman-gym';
import { agentFromText, addAgent } from './agent-registry.js';
import { editorScreen } from './editor/screen.js';
import { ownMaze } from './editor/maze-document.js';
import { checkFitsPage } from './games.js';
import { decodeText, kindOfFile } from './internals.js';
import { showMessage } from './ui/messages.js';
import { currentView, openAfresh } from './ui/navigation.js';
import { watchScreen } from './watch/screen.js';

const MAX_MEGABYTES = 64;
const WANTED = 'Choose a replay, a maze, or the agent.json of a training run.';

export async function openFile(file: File): Promise<void> {
  try {
    const text = await readText(file);
    const kind = kindOfFile(text);
    if (kind === 'replay') openReplay(file.name, text);
    else if (kind === 'agent') await openAgent(file.name.replace(/\.json$/i, ''), text);
    else if (kind) throw new PacmanGymError(`It is another kind of pacman-gym file. ${WANTED}`);
    else openMaze(text);
  } catch (error) {
    showMessage(`Cannot open ${file.name}. ${error instanceof Error ? error.message : String(error)}`);
  }
}

async function readText(file: File): Promise<string> {
  if (/\.onnx$/i.test(file.name))
    throw new PacmanGymError(
      'The page does not run ONNX models. Save a replay with "pacman-gym watch --save-replay", and open that.',
    );
  if (file.size > MAX_MEGABYTES * 2 ** 20)
    throw new PacmanGymError(`It is larger than ${MAX_MEGABYTES} MB. ${WANTED}`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new PacmanGymError(`It cannot be read, or it is a folder. ${WANTED}`);
  });
  const text = decodeText(new Uint8Array(buffer));
  if (text.trim() === '') throw new PacmanGymError(`It is empty. ${WANTED}`);
  if (text.includes('\0')) throw new PacmanGymError(`It is not text. ${WANTED}`);
  return text;
}

function openReplay(name: string, text: string): void {
  const replay = parseReplay(text);
  const [start] = playReplay(replay);
  checkFitsPage(start.env.scene().maze);
  openAfresh(watchScreen({ name, replay }));
}

async function openAgent(name: string, text: string): Promise<void> {
  (await agentFromText(text, name)).dispose?.();
  const agent = addAgent(name, text);
  const { onAgent } = currentView();
  if (onAgent) onAgent(agent);
  else openAfresh(watchScreen({ agent }));
}

function openMaze(text: string): void {
  try {
    checkFitsPage(parseMaze(text));
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    throw new PacmanGymError(`It is no replay or agent, so it was read as a maze. ${error.message}`);
  }
  ownMaze.open(text);
  openAfresh(editorScreen);
}
