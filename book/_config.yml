title: verify
author: the verify maintainers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, _ext, figures]
bibtex_bibfiles: [references.bib]

execute:
  execute_notebooks: "off"  # the checks are executed by verify.sphinx, and never cached

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  use_multitoc_numbering: false

sphinx:
  extra_extensions: [sphinx_proof, sphinx.ext.autodoc, verify.sphinx]
  local_extensions:
    certified: _ext
    computed: _ext
    offline: _ext
  config:
    verify_sources:
      - papers
      - gallery/mdp.py
      - gallery/convex.py
      - gallery/probability.py
      - gallery/estimation.py
      - gallery/tested.py
    nitpicky: true
    autodoc_typehints: none
    copybutton_prompt_text: "$ "
    myst_heading_anchors: 3
    html_title: "verify: a referee that runs"
    html_context: {default_mode: auto}
    html_theme_options:
      use_download_button: false
      home_page_in_toc: true
      show_navbar_depth: 1
    mathjax3_config:
      # An unknown macro is then an error, and TeX cannot add links or styles to a page.
      tex: {packages: {"[-]": [noundefined, noerrors, html, require, autoload]}}
      options: {enableMenu: false}
