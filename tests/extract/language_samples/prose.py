SAMPLES = {
    "a.rst": """
        =======
        Install  « heading Install
        =======

        # Not a title::

            Nor this
            --------

        Usage  « heading Usage
        ~~~~~
        Text.
    """,
    "a.md": """
        # Install  « heading Install
        ```sh
        # a comment
        ```

        Usage  « heading Usage
        -----
    """,
}
