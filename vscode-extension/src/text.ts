const WORD_JOINER = "\u2060";

/** One line that VS Code shows as it is: invisible characters are spelled out, and no icon or link can form. */
export function plain(text: string, maxLength = 300): string {
  const line = text.trim().replace(/[ \t\r\n]+/g, " ");
  return (line.length > maxLength ? `${line.slice(0, maxLength)}…` : line)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spellOut)
    .replace(/([$\]])\(/g, `$1${WORD_JOINER}(`);
}

function spellOut(character: string): string {
  return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
