; Added to every language.
(ERROR) @error
