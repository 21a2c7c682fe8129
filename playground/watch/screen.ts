// Watch: choose an agent and a game, and look at it step by step.
import type { Agent } from 'pacman-gym/agents';
import {
  type AgentEntry,
  agentEntries,
  findAgent,
  isOwn,
  loadUntil,
  type Player,
} from '../agent-registry.js';
import { gamesOnOffer } from '../editor/drawn-levels.js';
import { FIRST_AGENT, gameAt, type GameChoice, HIGHLIGHTS } from '../games.js';
import { chooseGame, evaluationSeed } from '../internals.js';
import { type Address, LAST_EPISODE, LONGEST_NAME } from '../ui/address.js';
import { button, type Choice, field, gameSelect, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { clearMessage, showMessage, showMistake } from '../ui/messages.js';
import { goTo } from '../ui/navigation.js';
import type { Screen, View } from '../ui/view.js';
import { EpisodeViewer } from './episode-viewer.js';
import { agentEpisode } from './frames.js';

interface Subject {
  readonly agent: AgentEntry;
  /** Without one, the ghosts are the game's own. */
  readonly team?: AgentEntry;
  /** Without one, a trained agent plays its own. */
  readonly game?: GameChoice;
  /** These two name a game as `pacman-gym eval` does. */
  readonly seed: string;
  readonly episode: number;
}

export const watchScreen: Screen<'watch'> = (address, signal) => {
  const { agent = FIRST_AGENT, ghosts, seed = '0', episode = 0, step } = address;
  const namesGame = address.game ?? address.level ?? address.difficulty ?? address.maze ?? address.format;
  const game = namesGame === undefined ? undefined : gameAt(address);
  const team = ghosts === undefined ? undefined : findAgent(ghosts, 'ghosts');
  return new WatchView({ agent: findAgent(agent, 'pacman'), team, game, seed, episode }, step, signal);
};

class WatchView implements View {
  readonly title = 'Watch';
  readonly element: HTMLElement;
  private readonly viewer: EpisodeViewer;
  private readonly chooser = h('div', { className: 'chooser' });
  private loading = new AbortController();

  constructor(
    private subject: Subject,
    step: number | undefined,
    signal: AbortSignal,
  ) {
    this.viewer = new EpisodeViewer(h('div', { className: 'stack' }, highlights(), this.chooser), signal);
    this.element = this.viewer.element;
    signal.addEventListener('abort', () => this.loading.abort());
    this.open({}, step);
  }

  address(): Address<'watch'> {
    const { agent, team, game, seed, episode } = this.subject;
    const { pausedStep: step } = this.viewer.playback;
    return {
      screen: 'watch',
      agent: agent.reference,
      ghosts: team?.reference,
      seed,
      episode,
      step,
      ...game?.address,
    };
  }

  /** No other browser has the user's own agent, so its game goes as a replay. */
  link(): Address {
    const address = { ...this.address(), step: this.viewer.playback.step };
    if (!isOwn(address.agent) && !isOwn(address.ghosts)) return address;
    const { name } = this.subject.agent;
    return { screen: 'replay', name, step: address.step, replay: JSON.stringify(this.viewer.replay()) };
  }

  onKey(key: string, event: KeyboardEvent): boolean {
    return this.viewer.onKey(key, event);
  }

  /** A trained agent starts on its own game, unless a maze of the user's is on show. */
  onAgent(agent: AgentEntry): void {
    if (agent.player === 'ghosts') return this.open({ team: agent });
    const { game } = this.subject;
    this.open({ agent, game: agent.origin === 'Built in' || game?.isRanked === false ? game : undefined });
  }

  private open(changes: Partial<Subject>, step?: number): void {
    this.subject = { ...this.subject, ...changes };
    clearMessage();
    this.viewer.clear(step);
    this.loading.abort();
    this.loading = new AbortController();
    this.play(this.subject, this.loading.signal).catch(showMistake);
  }

  private async play({ agent, team, game, seed, episode }: Subject, signal: AbortSignal): Promise<void> {
    const [pacman, ghosts] = await Promise.all([loadUntil(signal, agent), team && loadUntil(signal, team)]);
    const own = ownGameOf(pacman) ?? (ghosts && ownGameOf(ghosts));
    game ??= own ?? gameAt({});
    this.showChooser(
      this.agentField(),
      this.teamField(),
      this.gameField(game, own),
      this.seedField(),
      this.episodeField(),
    );
    await this.viewer.show(agentEpisode(pacman, ghosts, game, evaluationSeed(seed, episode)), signal);
  }

  private agentField(): HTMLElement {
    const isChosen = ({ reference }: AgentEntry): boolean => reference === this.subject.agent.reference;
    const agents = select(choicesFor('pacman'), isChosen, (agent) => this.onAgent(agent));
    return field('Agent', agents);
  }

  private teamField(): HTMLElement {
    const teams = select<AgentEntry | undefined>(
      [{ label: 'Default', value: undefined }, ...choicesFor('ghosts')],
      (team) => team?.reference === this.subject.team?.reference,
      (team) => this.open({ team }),
    );
    return field('Ghosts', teams);
  }

  private gameField(chosen: GameChoice, own?: GameChoice): HTMLElement {
    const games = [...(own ? [own] : []), ...gamesOnOffer()];
    return field(
      'Game',
      gameSelect(games, chosen, (game) => this.open({ game: game === own ? undefined : game })),
    );
  }

  private seedField(): HTMLElement {
    const input = h('input', { type: 'text', maxLength: LONGEST_NAME, value: this.subject.seed });
    input.onchange = () => this.open({ seed: input.value.trim() || '0' });
    return field('Seed', input);
  }

  private episodeField(): HTMLElement {
    const value = String(this.subject.episode);
    const input = h('input', { type: 'number', min: '0', max: String(LAST_EPISODE), required: true, value });
    input.onchange = () => {
      if (input.validity.valid) this.open({ episode: input.valueAsNumber });
      else showMessage(`An episode is a whole number from 0 to ${LAST_EPISODE}.`);
    };
    return field('Episode', input);
  }

  /** The focus stays on the control in the same place. */
  private showChooser(...fields: HTMLElement[]): void {
    const focused = [...this.chooser.children].findIndex((child) => child.contains(document.activeElement));
    this.chooser.replaceChildren(...fields);
    fields[focused]?.querySelector<HTMLElement>('select, input')?.focus();
  }
}

function highlights(): HTMLElement {
  const buttons = Object.entries(HIGHLIGHTS).map(([label, address]) => button(label, () => goTo(address)));
  return h('div', { className: 'highlights', role: 'group', ariaLabel: 'Highlights' }, ...buttons);
}

const choicesFor = (player: Player): Choice<AgentEntry>[] =>
  agentEntries(player).map((agent) => ({ label: agent.name, value: agent, group: agent.origin }));

/** The game that an evaluation of the agent plays. Its address is empty, since the agent brings it. */
function ownGameOf(agent: Agent): GameChoice | undefined {
  if (agent.envId === undefined) return undefined;
  const { id, options } = chooseGame([agent]);
  return { id, options, level: options.split ? 'Held out' : 'As trained', isRanked: false, address: {} };
}
