/** A reason why the server cannot start, worded as the step that mends it, with a button for that step. */
export class SetupProblem extends Error {
  constructor(
    message: string,
    readonly remedy: { title: string; command: string; args?: unknown[] } = {
      title: "Show Log",
      command: "dowse.ui.log",
    },
  ) {
    super(message);
  }
}
