// The server leaves these out of a search too; in code, many are keywords.
const STOP_WORDS = new Set(
  `about and are been but can could did does doesn don for from has have how into isn its our should than that the their
  them then there these they this via was were what when where which who why will with would you your`.split(/\s+/),
);

/** The words of a query that say what it is about, in lower case. */
export function tellingWords(query: string): string[] {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.length > 0 ? telling : words;
}

/** The index of the first of the lines that hold most of the words. */
export function bestLine(lines: string[], words: string[]): number {
  let best = { index: 0, matches: -1 };
  for (const [index, line] of lines.entries()) {
    const lowered = line.toLowerCase();
    const matches = words.filter((word) => lowered.includes(word)).length;
    if (matches > best.matches && /[\p{L}\p{N}]/u.test(line)) best = { index, matches };
  }
  return best.index;
}
