import { Command } from 'commander';
import type { Agent } from '../../agents/agent.js';
import { chooseGame } from '../../agents/game-choice.js';
import { loadAgent } from '../../agents/load.js';
import { solve, SOLVE_DEFAULTS } from '../../agents/solve/solve.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { numberFlag, wholeFlag } from '../flags.js';
import { formatTable, printJson } from '../output.js';

interface Flags {
  discount?: number;
  maxStates?: number;
  json?: boolean;
}

export const command = addEnvFlags(new Command('solve'))
  .description(`Find the value of perfect play in a small game (default: ${SOLVE_DEFAULTS.id}).`)
  .argument('[agent...]', 'agents to measure against perfect play, exactly')
  .option('--discount <g>', `from 0 to 0.9999 (default: ${SOLVE_DEFAULTS.discount})`, numberFlag)
  .option('--max-states <n>', `refuse a game with more (default: ${SOLVE_DEFAULTS.maxStates})`, wholeFlag(1))
  .option('--json', 'print JSON')
  .action(async (sources: string[], flags: Flags) => {
    const agents: Agent[] = [];
    for (const source of sources) agents.push(await loadAgent(source));
    const asked = envFromFlags(flags);
    const { id, options } = chooseGame([...agents, { envId: SOLVE_DEFAULTS.id }], asked.id, asked.options);
    const { value, discount, states, exactValue } = solve(id, {
      options,
      discount: flags.discount,
      maxStates: flags.maxStates,
    });

    const measured: { name: string; value: number; gap: number }[] = [];
    for (const agent of agents) {
      const own = await exactValue(agent);
      measured.push({ name: agent.name, value: own, gap: Math.max(value - own, 0) });
      agent.dispose?.();
    }
    if (flags.json) return printJson({ envId: id, discount, value, states, agents: measured });

    console.log(`${id} has ${states.toLocaleString('en-US')} states.`);
    console.log(`With discount ${discount}, perfect play from the start is worth ${value.toFixed(6)}.`);
    const share = (gap: number): string =>
      value === 0 ? '' : `${((100 * gap) / Math.abs(value)).toFixed(2)}%`;
    const rows = measured.map((own) => [own.name, own.value.toFixed(3), own.gap.toFixed(3), share(own.gap)]);
    if (rows.length > 0) console.log(`\n${formatTable(['agent', 'value', 'gap', 'gap %'], rows)}`);
  });
