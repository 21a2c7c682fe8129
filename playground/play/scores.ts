// Best scores. They are in localStorage, and not in the library, since it writes at once: no reload can come between
// the end of a game and its score. What cannot be read is never written over.
import { z } from 'zod';

export const SCORES_KEY = 'pacman-gym/best-scores';
export const LONGEST_NAME = 16;
const VERSION = 1;
const TABLE_SIZE = 10;

const SCORE = z.looseObject({
  id: z.string(),
  level: z.string(),
  name: z.string(),
  score: z.number(),
  /** Tells which game it came from, so that it can be named later. */
  play: z.string().optional(),
});
const STORED = z.looseObject({ version: z.literal(VERSION), scores: z.array(SCORE) });

export type Score = z.output<typeof SCORE>;
type Table = { readonly id: string; readonly level: string };

const PROBLEMS = {
  unavailable: 'This browser does not let the page keep scores: its storage is off or full.',
  damaged: 'The saved scores are damaged, and have been left as they are.',
  newer: 'The saved scores come from a newer pacman-gym, and have been left as they are.',
};

export class BestScores {
  /** Scores that could not be stored. They last for this visit. */
  private unsaved: Score[] = [];

  /** Merely naming `localStorage` can throw, so it is asked for each time. */
  constructor(private readonly storage: () => Pick<Storage, 'getItem' | 'setItem'>) {}

  /** Why scores are not being kept, if they are not. */
  get problem(): string | undefined {
    const cause = this.read().problem ?? (this.unsaved.length > 0 ? PROBLEMS.unavailable : undefined);
    return cause && `${cause} New scores last until you leave the page.`;
  }

  /** The highest first. Of equal scores, the earlier is ahead. */
  of(table: Table): Score[] {
    return topOf(this.unsaved.reduce(withScore, this.read().scores), table);
  }

  qualifies(table: Table, score: number): boolean {
    return score > (this.of(table)[TABLE_SIZE - 1]?.score ?? 0);
  }

  /** It takes the place of any score from the same `play`. */
  add({ id, level }: Table, name: string, score: number, play?: string): void {
    const entry = {
      id,
      level,
      name: Array.from(name.trim()).slice(0, LONGEST_NAME).join('') || 'Anonymous',
      score,
      ...(play && { play }),
    };
    // Reading again keeps what another tab has saved meanwhile.
    const { scores, problem } = this.read();
    const others = scores.filter((other) => !isIn(other, entry));
    const isStored = !problem && this.write([...others, ...topOf(withScore(scores, entry), entry)]);
    this.unsaved = this.unsaved.filter((other) => !isSamePlay(other, entry));
    if (!isStored) this.unsaved.push(entry);
  }

  private read(): { scores: Score[]; problem?: string } {
    let text: string | null;
    try {
      text = this.storage().getItem(SCORES_KEY);
    } catch {
      return { scores: [], problem: PROBLEMS.unavailable };
    }
    if (text === null) return { scores: [] };
    try {
      const data = JSON.parse(text) as { version: number };
      return data.version > VERSION
        ? { scores: [], problem: PROBLEMS.newer }
        : { scores: STORED.parse(data).scores };
    } catch {
      return { scores: [], problem: PROBLEMS.damaged };
    }
  }

  private write(scores: Score[]): boolean {
    try {
      this.storage().setItem(SCORES_KEY, JSON.stringify({ version: VERSION, scores }));
      return true;
    } catch {
      return false;
    }
  }
}

const isIn = (score: Score, { id, level }: Table): boolean => score.id === id && score.level === level;

const isSamePlay = (a: Score, b: Score): boolean => a.play !== undefined && a.play === b.play;

function withScore(scores: Score[], entry: Score): Score[] {
  const index = scores.findIndex((other) => isSamePlay(other, entry));
  return index < 0 ? [...scores, entry] : scores.with(index, entry);
}

function topOf(scores: readonly Score[], table: Table): Score[] {
  return scores
    .filter((score) => isIn(score, table))
    .sort((a, b) => b.score - a.score)
    .slice(0, TABLE_SIZE);
}

export const bestScores = new BestScores(() => localStorage);
