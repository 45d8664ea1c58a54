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
  favicon: chapters/_static/favicon.svg
  home_page_in_navbar: true

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - sphinx_reredirects
  local_extensions:
    tools.site: .
  config:
    language: en
    html_static_path: [chapters/_static]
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
    redirects: # the released addresses
      chapters/10-optimum: 16-newton.html
      chapters/11-protocol: 18-fair-comparisons.html
      chapters/12-optimisers: 15-optimisers.html
      chapters/13-linear-vs-nonlinear: 11-experiments.html
      chapters/14-l1-vs-l2: 11-experiments.html
      chapters/15-case-studies: 19-case-studies.html
      chapters/16-conclusions: 12-conclusions.html
      chapters/17-own-data: 22-own-data.html
      chapters/18-common-slips: 14-common-mistakes.html
      chapters/19-checked-results: 24-checked-results.html
      chapters/20-api: 25-api.html
      chapters/21-glossary: 26-glossary.html
      chapters/22-bibliography: 27-bibliography.html
      chapters/11-optimum: 16-newton.html
      chapters/12-learning-the-basis: 17-hidden-layer.html
      chapters/13-protocol: 18-fair-comparisons.html
      chapters/14-optimisers: 15-optimisers.html
      chapters/15-linear-vs-nonlinear: 11-experiments.html
      chapters/16-l1-vs-l2: 11-experiments.html
      chapters/17-case-studies: 19-case-studies.html
      chapters/18-unchosen-tables: 21-benchmark.html
      chapters/19-conclusions: 12-conclusions.html
      chapters/20-own-data: 22-own-data.html
      chapters/21-common-slips: 14-common-mistakes.html
      chapters/22-checked-results: 24-checked-results.html
      chapters/23-api: 25-api.html
      chapters/24-glossary: 26-glossary.html
      chapters/25-bibliography: 27-bibliography.html
