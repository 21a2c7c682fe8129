// Works out what a user's file is, keeps it in the library, and opens the screen for it. A bad file changes nothing.
import { PacmanGymError, parseMaze } from 'pacman-gym';
import { addressToWatch, agentEntryOf, agentFromText } from './agent-registry.js';
import { MazeDocument } from './editor/maze-document.js';
import { checkFitsPage } from './games.js';
import { decodeText, kindOfFile } from './internals.js';
import { library } from './library/library.js';
import { LONGEST_NAME } from './ui/address.js';
import { showMessage } from './ui/messages.js';
import { currentView, goTo } from './ui/navigation.js';
import { readReplay } from './watch/frames.js';

const MAX_MEGABYTES = 64;
const WANTED = 'Choose a replay, a maze, or the agent.json of a training run.';

export async function openFile(file: File): Promise<void> {
  try {
    const text = await readText(file);
    const kind = kindOfFile(text);
    const name = file.name.replace(/(?<=.)\.\w+$/, '').slice(0, LONGEST_NAME);
    if (kind === 'replay') openReplay(name, text);
    else if (kind === 'agent') await openAgent(name, text);
    else if (kind) throw new PacmanGymError(`It is another kind of pacman-gym file. ${WANTED}`);
    else openMaze(name, text);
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
  const replay = readReplay(text);
  library.add('replay', name, { replay });
  goTo({ screen: 'replay', name, replay: JSON.stringify(replay) });
}

async function openAgent(name: string, text: string): Promise<void> {
  const agent = await agentFromText(text, name);
  agent.dispose?.();
  const { player = 'pacman', envId } = agent;
  const known = library.list('agent').find(({ content }) => content.text === text);
  const entry = agentEntryOf(known ?? library.add('agent', name, { text, player, envId }));
  const view = currentView();
  if (view?.onAgent) view.onAgent(entry);
  else goTo(addressToWatch(entry));
}

function openMaze(name: string, text: string): void {
  try {
    checkFitsPage(parseMaze(text));
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    throw new PacmanGymError(`It is no replay or agent, so it was read as a maze. ${error.message}`);
  }
  const view = currentView();
  if (view?.onMaze) return view.onMaze(name, text);
  goTo({ screen: 'mazes', kept: library.add('drawing', name, MazeDocument.fromFile(text).saved()).id });
}
