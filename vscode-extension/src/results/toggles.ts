import * as vscode from "vscode";

/** An option of a search, which the user switches in the picker. */
export interface Toggle {
  /** What a key binding passes to `dowse.ui.toggle`. */
  id: string;
  label: string;
  icon: string;
  isOn: boolean;
}

const TOGGLE_COMMAND = "dowse.ui.toggle";
// From 1.109, a button can sit in the text box and show its state. Before, only the picker's title shows it.
const HAS_TOGGLE_BUTTONS = vscode.version.localeCompare("1.109", "en", { numeric: true }) >= 0;
const IN_TEXT_BOX = 3;

export interface ToggleButton extends vscode.QuickInputButton {
  switches: Toggle;
}

export function buttonOf(toggle: Toggle): ToggleButton {
  return {
    switches: toggle,
    iconPath: new vscode.ThemeIcon(toggle.icon),
    tooltip: toggle.label,
    ...(HAS_TOGGLE_BUTTONS && { location: IN_TEXT_BOX, toggle: { checked: toggle.isOn } }),
  };
}

/** Passes the keys that package.json binds to the open picker's toggles. */
export class ToggleKeys implements vscode.Disposable {
  private static current: ToggleKeys | undefined;
  private readonly command: vscode.Disposable;

  constructor(toggles: Toggle[], flip: (toggle: Toggle) => void) {
    // A picker hears that another has replaced it only after the new one has opened.
    ToggleKeys.current?.dispose();
    ToggleKeys.current = this;
    this.command = vscode.commands.registerCommand(TOGGLE_COMMAND, (id: string) => {
      const toggle = toggles.find((each) => each.id === id);
      if (toggle) flip(toggle);
    });
    void vscode.commands.executeCommand("setContext", "dowse.hasToggles", toggles.length > 0);
  }

  dispose(): void {
    if (ToggleKeys.current !== this) return;
    ToggleKeys.current = undefined;
    this.command.dispose();
    void vscode.commands.executeCommand("setContext", "dowse.hasToggles", false);
  }
}
