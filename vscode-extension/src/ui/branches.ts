import * as vscode from "vscode";
import { plain } from "../text";

// The parts of the built-in git extension's API, version 1, that are read here.
interface GitExtension {
  getAPI(version: 1): { repositories: Repository[] };
}

interface Repository {
  state: { HEAD?: { name?: string } };
  getBranches(query: { remote: boolean; sort: "committerdate" }): Promise<{ name?: string }[]>;
}

interface Choice extends vscode.QuickPickItem {
  revision: string;
}

const TRUNK = /^(origin\/)?(main|master|trunk|develop)$/;
const LAST_COMMIT: Choice = { label: "HEAD", description: "all that is not committed", revision: "HEAD" };

/** Asks for a branch from a list, or for any revision by typing it. */
export function pickRevision(): Promise<string | undefined> {
  const input = vscode.window.createQuickPick<Choice>();
  let known = [LAST_COMMIT];
  const list = () => {
    const typed = input.value.trim();
    const isNew = typed && !known.some(({ revision }) => revision === typed);
    const asTyped = { label: plain(typed), description: "as typed", revision: typed, alwaysShow: true };
    input.items = isNew ? [...known, asTyped] : known;
  };
  input.title = "Impact Since a Branch";
  input.placeholder = "Choose a branch, or type a branch, tag or commit";
  // Unsorted, a branch that has the typed text in its name stays ahead of the text itself.
  Object.assign(input, { sortByLabel: false, busy: true });
  list();
  void branches().then((found) => {
    known = [...found, LAST_COMMIT];
    input.busy = false;
    list();
  });
  return new Promise<string | undefined>((resolve) => {
    input.onDidChangeValue(list);
    input.onDidAccept(() => resolve(input.selectedItems[0]?.revision ?? (input.value.trim() || undefined)));
    input.onDidHide(() => resolve(undefined));
    input.show();
  }).finally(() => input.dispose());
}

/** The branches of the open repositories: the usual bases first, then the latest. Without git, there are none. */
async function branches(): Promise<Choice[]> {
  try {
    const git = await vscode.extensions.getExtension<GitExtension>("vscode.git")?.activate();
    const lists = (git?.getAPI(1).repositories ?? []).map(async (repository) => {
      const refs = await repository.getBranches({ remote: true, sort: "committerdate" });
      return refs.flatMap(({ name }) => (name && name !== repository.state.HEAD?.name ? [name] : []));
    });
    return [...new Set((await Promise.all(lists)).flat())]
      .filter((name) => !name.endsWith("/HEAD"))
      .sort((a, b) => Number(TRUNK.test(b)) - Number(TRUNK.test(a)))
      .map((revision) => ({ label: plain(revision), iconPath: new vscode.ThemeIcon("git-branch"), revision }));
  } catch {
    return [];
  }
}
