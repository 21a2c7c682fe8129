// Evaluates two agents on the same games, compares them, and writes their results and a report to a folder.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  compareResults,
  evaluate,
  loadAgent,
  loadResults,
  renderReport,
  saveResults,
} from 'pacman-gym/agents';

const [folder = 'runs/compare-agents'] = process.argv.slice(2);

for (const name of ['expectimax', 'greedy']) {
  const results = await evaluate(await loadAgent(name), 'PacMan-Small-v0', { episodes: 50 });
  await saveResults(results, join(folder, `${name}.json`));
}

// Saved results can be compared at any later time, with Python's too.
const expectimax = await loadResults(join(folder, 'expectimax.json'));
const greedy = await loadResults(join(folder, 'greedy.json'));
const { value, ci95 } = compareResults(expectimax, greedy).scoreDifference;
console.log(
  `expectimax scores ${value.toFixed(0)} more, give or take ${((ci95[1] - ci95[0]) / 2).toFixed(0)}.`,
);

await writeFile(join(folder, 'report.html'), renderReport([expectimax, greedy]));
console.log(`Open ${join(folder, 'report.html')} to watch their games.`);
