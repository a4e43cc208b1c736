import * as vscode from "vscode";
import { pickPlace } from "../results/picker";
import { placesOf } from "../results/place";
import type { SideView } from "../results/sideView";
import type { Library } from "../server/protocol";
import type { Server } from "../server/server";
import { plain } from "../text";
import { selectedQuery } from "./search";

export async function searchLibraryDocs(server: Server, sideView: SideView): Promise<void> {
  const query = selectedQuery();
  const library = await pickLibrary(server);
  if (!library) return;
  const title = plain(`${library.name} ${library.version}`, 80);
  await pickPlace(
    {
      title,
      placeholder: "Ask how to do something, or type a name",
      query,
      find: async (query, token) =>
        placesOf(await server.ask("dowse.docs", { library: library.id, query }, token), `${title}: “${query}”`, {
          query,
        }),
    },
    sideView,
  );
}

async function pickLibrary(server: Server): Promise<Library | undefined> {
  const rows = server.ask<Library>("dowse.libraries").then(({ results, notes }) => {
    if (results.length === 0) throw new Error(["No installed library was found.", ...notes].join(" "));
    return results.map(rowOf);
  });
  const options = { title: "Search Library Docs", placeHolder: "Choose a library", matchOnDescription: true };
  return (await vscode.window.showQuickPick(rows, options))?.library;
}

function rowOf(library: Library): vscode.QuickPickItem & { library: Library } {
  const users = library.used_by.some((folder) => folder !== ".") && `used by ${library.used_by.join(", ")}`;
  const isIndirect = !library.direct && library.ecosystem !== "docs";
  const facts = [library.version, library.ecosystem, isIndirect && "indirect", users];
  return {
    library,
    label: plain(library.name),
    description: plain(facts.filter(Boolean).join(" · ")),
    detail: plain(library.summary),
  };
}
