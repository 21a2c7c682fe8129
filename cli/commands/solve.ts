import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import type { Agent } from '../../agents/agent.js';
import { chooseGame } from '../../agents/game-choice.js';
import { loadAgent, openTrainedAgent } from '../../agents/load.js';
import { solve, SOLVE_DEFAULTS } from '../../agents/solve/solve.js';
import { RUN_FILES } from '../../agents/training/run-folder.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { uniqueNames } from '../../evaluation/unique-names.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { numberFlag, wholeFlag } from '../flags.js';
import { formatTable, printJson } from '../output.js';

interface Flags {
  maze?: string[];
  discount?: number;
  maxStates?: number;
  json?: boolean;
}

export const command = addEnvFlags(new Command('solve'))
  .description(`Find the value of perfect play in a small game (default: ${SOLVE_DEFAULTS.id}).`)
  .argument('[agent...]', 'agents to measure against perfect play, by default on the game that they learned')
  .option(
    '--discount <g>',
    `of later rewards, from 0 to 0.9999 (default: ${SOLVE_DEFAULTS.discount})`,
    numberFlag,
  )
  .option('--max-states <n>', `refuse a game with more (default: ${SOLVE_DEFAULTS.maxStates})`, wholeFlag(1))
  .option('--json', 'print JSON')
  .action(async (sources: string[], flags: Flags) => {
    const mazeFile = sources.find((source) => /\.(lay|lvl|txt)$/i.test(source));
    if (mazeFile !== undefined) {
      throw new PacmanGymError(`${mazeFile} is not an agent. Give a maze file after --maze.`);
    }
    const agents: Agent[] = [];
    for (const source of sources) agents.push(await loadAgent(source));
    const asked = envFromFlags(flags);
    const { id, options } = chooseGame([...agents, { envId: SOLVE_DEFAULTS.id }], asked.id, asked.options);
    const { value, discount, states, exactValue } = solve(id, {
      options,
      discount: flags.discount,
      maxStates: flags.maxStates,
    });

    if (flags.discount === undefined) for (const source of sources) noteOtherDiscount(source, discount);

    // A class hands in folders of one name.
    const names = uniqueNames(
      agents.map(({ name }) => name),
      (_, index) => sources[index],
    );
    const measured: { name: string; value: number; gap: number }[] = [];
    for (const [index, agent] of agents.entries()) {
      const name = names[index];
      const own = await exactValue(agent);
      measured.push({ name, value: own, gap: Math.max(value - own, 0) });
      agent.dispose?.();
    }
    if (flags.json) return printJson({ envId: id, discount, value, states, agents: measured });

    const maze = flags.maze?.[0] ?? (options.maze && !asked.options.maze && "the agent's maze");
    console.log(`${id}${maze ? ` on ${maze}` : ''} has ${states.toLocaleString('en-US')} states.`);
    console.log(`With discount ${discount}, perfect play from the start is worth ${value.toFixed(6)}.`);
    const share = (gap: number): string =>
      value === 0 ? '' : `${((100 * gap) / Math.abs(value)).toFixed(2)}%`;
    const rows = measured.map((own) => [own.name, own.value.toFixed(3), own.gap.toFixed(3), share(own.gap)]);
    if (rows.length > 0) console.log(`\n${formatTable(['agent', 'value', 'gap', 'gap %'], rows)}`);
  });

/** A learner aims at the optimum of its own discount, so at another, part of its gap is no fault of its own. */
function noteOtherDiscount(source: string, discount: number): void {
  const path = source.endsWith('.json') ? source : join(source, RUN_FILES.agent);
  if (!existsSync(path)) return;
  const { hyperparameters } = openTrainedAgent(path).training;
  const own = (hyperparameters as { discount?: unknown } | undefined)?.discount;
  if (typeof own !== 'number' || own === discount) return;
  console.error(
    `note: ${source} learned with discount ${own}, and is measured with ${discount}. See --discount.`,
  );
}
