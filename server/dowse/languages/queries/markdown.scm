; A heading's definition runs to the next heading.
(atx_heading heading_content: (_) @name) @heading
(setext_heading heading_content: (_) @name) @heading
