"""The Sphinx configuration. pipeline.site copies this directory to Sphinx's source directory."""

project = html_title = "hotdice"
author = "The hotdice contributors"
html_show_copyright = False

extensions = ["myst_nb", "sphinx_copybutton"]
nb_execution_mode = "off"
nb_render_markdown_format = "myst"  # otherwise tables in outputs are not parsed
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_all_links_external = True  # pipeline.site.links resolves and checks them
highlight_language = "text"
smartquotes = False  # curly quotes are invalid in TOML and shell examples
suppress_warnings = ["misc.highlighting_failure", "misc.higlighting_failure"]  # Sphinx uses both

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["hotdice.css", "tables.css", "paper.css"]
html_js_files = ["tables.js", "find.js", "values.js", "save.js"]
html_copy_source = html_use_index = False

# Output blocks get no copy button. In a console block, only prompted lines are copied.
copybutton_selector = "div:not(.output, .highlight-text) > div.highlight > pre"
copybutton_prompt_text = r"\$ |>>> |\.\.\.(?: |$)"
copybutton_prompt_is_regexp = True
copybutton_line_continuation_character = "\\"
copybutton_exclude = ".linenos, .go"

# MathJax is a single local file, so that the site works offline from a `file:` URL.
mathjax_path = "tex-svg-full.js"
