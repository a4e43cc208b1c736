import * as vscode from "vscode";
import { bestLine } from "../results/bestLine";
import { placeOf } from "../results/place";
import type { Hit } from "../server/protocol";
import type { Server } from "../server/server";
import { plain } from "../text";

const PLAIN_WORD = /^\p{L}\p{Ll}{2,}$/u;
const LIMIT = 25;
const MOST_BY_MEANING = 5;

/**
 * Lets Go to Symbol find code by a plain word, beside the names that the server finds.
 *
 * VS Code passes on only the first word that is typed. It hides a symbol unless the name holds that word, and the
 * container and path hold the other words. So the word is added to the name, and the code's text is the container.
 */
export function provideSymbolsByWord(server: Server): vscode.Disposable {
  return vscode.languages.registerWorkspaceSymbolProvider({
    async provideWorkspaceSymbols(query, token) {
      if (server.state.is !== "running" || !PLAIN_WORD.test(query)) return [];
      const word = query.toLowerCase();
      const { results } = await server.ask("dowse.search", { query, limit: LIMIT }, token);
      // The server lists the names that have the word, and a notebook's cell has no location.
      const unnamed = results.filter((hit) => !ownName(hit).includes(word) && !hit.cell);
      const mentioning = unnamed.filter(({ snippet }) => snippet?.toLowerCase().includes(word));
      if (mentioning.length > 0 || unnamed.length < results.length) {
        return mentioning.map((hit) => symbolOf(hit, word, `mentions ${word}`));
      }
      return unnamed.slice(0, MOST_BY_MEANING).map((hit) => symbolOf(hit, word, `nearest to ${word}`));
    },
  });
}

function ownName({ symbol }: Hit): string {
  return symbol?.split(".").at(-1)?.toLowerCase() ?? "";
}

function symbolOf(hit: Hit, word: string, reason: string): vscode.SymbolInformation {
  const { name, uri, cursor } = placeOf(hit);
  const lines = (hit.snippet ?? "").split("\n");
  // VS Code matches the other words against no more than the first 128 characters.
  const text = plain(lines.slice(bestLine(lines, [word])).join(" "), 128);
  const kind = hit.symbol ? vscode.SymbolKind.Object : vscode.SymbolKind.File;
  return new vscode.SymbolInformation(`${name} · ${reason}`, kind, text, new vscode.Location(uri, cursor));
}
