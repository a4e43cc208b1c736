/** How alike an edited line must be to count as the same line: anywhere in a change, and as the only line of one. */
const ALIKE = 0.6;
const ALIKE_IF_ALONE = 0.25;
// A shorter start, such as "return", is shared by unrelated lines.
const SHORTEST_PART = 10;
// Comparing every line of a larger change with every other would stall the editor.
const MOST_COMPARISONS = 250_000;

/** The lines from `start` up to, but not including, `end`. */
interface Span {
  start: number;
  end: number;
}

/**
 * Says which line of a text each line of an earlier version has become.
 *
 * This is Heckel's method: lines that occur once in both versions are paired, and pairs spread to equal neighbours.
 * A shortest diff would lose a function that has moved, and may pair equal lines of two different functions.
 */
export class Alignment {
  private readonly oldKeys: string[];
  private readonly newKeys: string[];
  private readonly pairs = new Map<number, number>();
  private readonly taken = new Set<number>();

  constructor(
    private readonly oldLines: string[],
    private readonly newLines: string[],
  ) {
    this.oldKeys = oldLines.map(keyOf);
    this.newKeys = newLines.map(keyOf);
    // The two ends of the text stand for pairs too, so that every change lies between two of them.
    this.pair(-1, -1);
    this.pair(oldLines.length, newLines.length);
    this.pairEqual({ start: 0, end: oldLines.length }, { start: 0, end: newLines.length });
    for (const [before, after] of this.changes()) this.pairEqual(before, after);
    for (const [before, after] of this.changes()) this.pairAlike(before, after);
  }

  /** Where an old line is now, or undefined if it is gone. */
  lineOf(oldLine: number): number | undefined {
    return oldLine < this.oldLines.length ? this.pairs.get(oldLine) : undefined;
  }

  private pair(oldLine: number, newLine: number): void {
    this.pairs.set(oldLine, newLine);
    this.taken.add(newLine);
  }

  private pairEqual(before: Span, after: Span): void {
    const newOnes = uniqueLines(this.newKeys, after);
    for (const [key, oldLine] of uniqueLines(this.oldKeys, before)) {
      const newLine = newOnes.get(key);
      if (newLine !== undefined && !this.taken.has(newLine)) this.pair(oldLine, newLine);
    }
    // Downwards first, since a body belongs to the heading above it.
    for (let line = before.start; line < before.end; line++) this.spread(line, 1);
    for (let line = before.end - 1; line >= before.start; line--) this.spread(line, -1);
  }

  private spread(oldLine: number, step: 1 | -1): void {
    const neighbour = this.pairs.get(oldLine - step);
    if (neighbour === undefined || this.pairs.has(oldLine) || this.taken.has(neighbour + step)) return;
    if (this.oldKeys[oldLine] === this.newKeys[neighbour + step]) this.pair(oldLine, neighbour + step);
  }

  /** Each run of unpaired old lines, with the unpaired new lines that follow its upper neighbour or lead to its lower. */
  private *changes(): Generator<[Span, Span]> {
    for (let start = 0; start < this.oldLines.length; start++) {
      if (this.pairs.has(start)) continue;
      let end = start;
      while (!this.pairs.has(end)) end++;
      const below = this.freeAround((this.pairs.get(start - 1) ?? -1) + 1);
      const above = this.freeAround((this.pairs.get(end) ?? 0) - 1);
      yield [{ start, end }, below.end > below.start ? below : above];
      start = end;
    }
  }

  private freeAround(newLine: number): Span {
    const span = { start: newLine, end: newLine };
    if (this.taken.has(newLine)) return span;
    while (!this.taken.has(span.start - 1)) span.start--;
    while (!this.taken.has(span.end)) span.end++;
    return span;
  }

  /** Pairs lines that were edited, wrapped or joined, the most alike first. */
  private pairAlike(before: Span, after: Span): void {
    const comparisons = (before.end - before.start) * (after.end - after.start);
    if (comparisons > MOST_COMPARISONS) return;
    const newWords = this.newLines.slice(after.start, after.end).map(wordsOf);
    const candidates: { oldLine: number; newLine: number; score: number }[] = [];
    for (let oldLine = before.start; oldLine < before.end; oldLine++) {
      const oldWords = wordsOf(this.oldLines[oldLine] ?? "");
      for (const [index, words] of newWords.entries()) {
        const newLine = after.start + index;
        const isPart = startsAlike(this.oldKeys[oldLine] ?? "", this.newKeys[newLine] ?? "");
        const score = Math.max(likeness(oldWords, words), isPart ? ALIKE : 0);
        if (score >= (comparisons === 1 ? ALIKE_IF_ALONE : ALIKE)) candidates.push({ oldLine, newLine, score });
      }
    }
    for (const { oldLine, newLine } of candidates.sort((a, b) => b.score - a.score)) {
      if (!this.pairs.has(oldLine) && !this.taken.has(newLine)) this.pair(oldLine, newLine);
    }
    for (let oldLine = before.start + 1; oldLine < before.end; oldLine++) {
      const joined = this.pairs.get(oldLine - 1);
      if (joined === undefined || this.pairs.has(oldLine)) continue;
      const both = `${this.oldKeys[oldLine - 1]}${this.oldKeys[oldLine]}`;
      if (this.oldKeys[oldLine] && this.newKeys[joined]?.includes(both)) this.pair(oldLine, joined);
    }
  }
}

/** The share of the longer text's lines that the other has too, from 0 to 1. */
export function overlap(one: string[], other: string[]): number {
  const keysOf = (lines: string[]) => new Set(lines.map(keyOf).filter(Boolean));
  const [ours, theirs] = [keysOf(one), keysOf(other)];
  return [...ours].filter((key) => theirs.has(key)).length / Math.max(ours.size, theirs.size, 1);
}

/** A line without what formatters change: spaces, the kind of quote, commas and semicolons. */
function keyOf(line: string): string {
  return line.replace(/[\s,;]+/g, "").replaceAll("'", '"');
}

function uniqueLines(keys: string[], { start, end }: Span): Map<string, number> {
  const lines = new Map<string, number>();
  const repeated = new Set<string>();
  for (let line = start; line < end; line++) {
    const key = keys[line] ?? "";
    if (lines.has(key)) repeated.add(key);
    lines.set(key, line);
  }
  // A lone bracket or blank line says nothing of where it belongs.
  return new Map([...lines].filter(([key]) => !repeated.has(key) && /[\p{L}\p{N}]/u.test(key)));
}

export function wordsOf(line: string): Set<string> {
  return new Set(line.match(/[\p{L}\p{N}_]+/gu));
}

/** Dice's coefficient of two lines' words, each weighed by its length so that keywords count for little. */
function likeness(one: Set<string>, other: Set<string>): number {
  let shared = 0;
  let all = 0;
  for (const word of other) all += word.length;
  for (const word of one) {
    all += word.length;
    if (other.has(word)) shared += 2 * word.length;
  }
  return all && shared / all;
}

function startsAlike(one: string, other: string): boolean {
  return Math.min(one.length, other.length) >= SHORTEST_PART && (one.startsWith(other) || other.startsWith(one));
}
