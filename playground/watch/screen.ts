// Watch: choose an agent and a game, or open a replay, and look at it step by step.
import type { Replay } from 'pacman-gym';
import type { Agent } from 'pacman-gym/agents';
import { envFor, type AgentEntry, agentEntries } from '../agent-registry.js';
import { ownMaze } from '../editor/maze-document.js';
import {
  allGames,
  checkFitsPage,
  DEFAULT_GAME,
  FIRST_AGENT,
  type GameChoice,
  levelsOf,
  nameOf,
} from '../games.js';
import { chooseGame, evaluationSeed } from '../internals.js';
import { button, field, gameSelect, keyHelp, panel, row, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { chooseFile, downloadReplay } from '../ui/files.js';
import { clearMessage, showMessage, showMistake } from '../ui/messages.js';
import type { Screen } from '../ui/navigation.js';
import { agentEpisode, replayEpisode } from './frames.js';
import { EpisodeViewer } from './episode-viewer.js';

type Subject = { agent: AgentEntry; game?: GameChoice } | { name: string; replay: Replay };

const LAST_EPISODE = 999_999;

export function watchScreen(subject?: Subject): Screen {
  return (signal) => {
    const agent = agentEntries().findLast(({ name }) => name === FIRST_AGENT) ?? agentEntries()[0];
    const view = new WatchView(subject ?? { agent }, signal);
    return {
      title: 'Watch',
      element: view.element,
      onKey: (key, event) => view.onKey(key, event),
      onAgent: (agent) => view.open({ agent }),
    };
  };
}

class WatchView {
  readonly element: HTMLElement;
  private readonly viewer: EpisodeViewer;
  private readonly chooser = h('div', { className: 'chooser' });
  private loading = new AbortController();
  private game = levelsOf(DEFAULT_GAME)[0];
  private episode = 0;

  constructor(subject: Subject, signal: AbortSignal) {
    this.viewer = new EpisodeViewer(signal);
    const { Actions, Reward, Observation } = this.viewer.inspector.panels;
    const source = panel(
      'Subject',
      this.chooser,
      row(
        button('Open a file…', chooseFile),
        button('Download replay', () => this.saveReplay()),
      ),
      h('p', { className: 'hint' }, 'Or drop an agent.json or a replay on the page.'),
    );
    this.element = h(
      'section',
      { className: 'lab watch' },
      h('h1', { className: 'unseen' }, 'Watch'),
      this.viewer.element,
      h('div', { className: 'side' }, source, Actions, Reward),
      h(
        'div',
        { className: 'side' },
        Observation,
        keyHelp(['Space', 'pause'], ['← →', 'step'], ['Q', 'back']),
      ),
    );
    signal.addEventListener('abort', () => this.loading.abort());
    this.open(subject);
  }

  open(subject: Subject): void {
    clearMessage();
    this.loading.abort();
    const { signal } = (this.loading = new AbortController());
    if ('agent' in subject)
      return void this.openAgent(subject.agent, subject.game, signal).catch(showMistake);
    this.showChooser(this.agentField(undefined, `${subject.name} (${nameOf(subject.replay.envId)})`));
    this.viewer.open(replayEpisode(subject.replay), signal).catch(showMistake);
  }

  onKey(key: string, { target }: KeyboardEvent): boolean {
    const { playback } = this.viewer;
    const isOn = (selector: string): boolean => target instanceof Element && target.matches(selector);
    if (key === ' ' && !isOn('button, select, [type=checkbox]')) playback.toggle();
    else if (key === 'arrowleft' && !isOn('select, [type=number]')) playback.stepBy(-1);
    else if (key === 'arrowright' && !isOn('select, [type=number]')) playback.stepBy(1);
    else return false;
    return true;
  }

  /** With no game named, a trained agent plays its own, and any other the one that was last on show. */
  private async openAgent(
    entry: AgentEntry,
    asked: GameChoice | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const agent = await entry.load();
    try {
      if (signal.aborted) return;
      const own = ownGameOf(agent);
      const game = asked ?? own ?? this.game;
      if (game.level !== own?.level) this.game = game;
      const games = [...(own ? [own] : []), ...allGames(), ...ownMaze.games()];
      this.showChooser(
        this.agentField(entry),
        field(
          'Game',
          gameSelect(games, game, (game) => this.open({ agent: entry, game })),
        ),
        this.episodeField(() => this.open({ agent: entry, game })),
      );
      const env = envFor(agent, game);
      const seed = evaluationSeed(0, this.episode);
      env.reset({ seed });
      checkFitsPage(env.scene().maze);
      await this.viewer.open(agentEpisode(agent, env, seed), signal);
    } finally {
      agent.dispose?.();
    }
  }

  private agentField(chosen: AgentEntry | undefined, replayName?: string): HTMLElement {
    const choices = [
      ...(replayName ? [{ label: replayName, value: undefined, group: 'Replay' }] : []),
      ...agentEntries().map((agent) => ({ label: agent.name, value: agent, group: agent.origin })),
    ];
    const isChosen = (agent?: AgentEntry): boolean =>
      agent?.name === chosen?.name && agent?.origin === chosen?.origin;
    return field(
      'Agent',
      select(choices, isChosen, (agent) => agent && this.open({ agent })),
    );
  }

  private episodeField(onChange: () => void): HTMLElement {
    const input = h('input', {
      type: 'number',
      min: '0',
      max: String(LAST_EPISODE),
      required: true,
      value: String(this.episode),
    });
    input.onchange = () => {
      if (!input.validity.valid)
        return showMessage(`An episode is a whole number from 0 to ${LAST_EPISODE}.`);
      this.episode = input.valueAsNumber;
      onChange();
    };
    return field('Episode', input);
  }

  /** The focus stays on the control in the same place. */
  private showChooser(...fields: HTMLElement[]): void {
    const focused = [...this.chooser.children].findIndex((child) => child.contains(document.activeElement));
    this.chooser.replaceChildren(...fields);
    fields[focused]?.querySelector<HTMLElement>('select, input')?.focus();
  }

  private saveReplay(): void {
    const { timeline } = this.viewer;
    if (timeline?.isComplete) downloadReplay(timeline.episode.replay());
    else showMessage('The game is still being played. Try again when the step count stops growing.');
  }
}

/** The game that an evaluation of the agent plays. */
function ownGameOf(agent: Agent): GameChoice | undefined {
  if (agent.envId === undefined) return undefined;
  const { id, options } = chooseGame([agent]);
  return { id, options, level: options.split ? 'Held out' : 'As trained', isRanked: false };
}
