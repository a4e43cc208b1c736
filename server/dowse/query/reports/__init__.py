"""From a long text, such as a bug report or a failing test's output, to the code that would have to change."""
