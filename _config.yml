# The title page of the PDF takes these four. A blank one is left out.
title: Linear and nonlinear softmax classifiers
author: ""
course: ""
date: ""

# Once the book is published, put its GitHub address here. That turns on the
# repository and launch buttons.
repository:
  url: ""
  branch: main

copyright: ""
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints", docs, src, tests]

execute:
  execute_notebooks: "off" # tools/site runs them side by side, and notices changes in src/
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath, deflist]

html:
  favicon: tools/site/static/favicon.svg
  home_page_in_navbar: true

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  local_extensions:
    tools.site: .
  config:
    language: en
    html_static_path: [tools/site/static, tools/live/static]
    html_css_files: [book.css]
    html_js_files: [book.js, search.js]
    html_show_copyright: false
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_mime_priority_overrides: [[html, text/markdown, 5]]
    myst_heading_anchors: 3
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    strip_signature_backslash: true # keeps the last character of coef_
