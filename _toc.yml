format: jb-book
root: chapters/00-abstract
defaults:
  numbered: 1
parts:
  - caption: Before you start
    chapters:
      - file: chapters/01-notation
  - caption: Derivation
    chapters:
      - file: chapters/02-linear-scores
      - file: chapters/03-softmax
      - file: chapters/04-sgd
      - file: chapters/05-gradient
      - file: chapters/06-basis-functions
      - file: chapters/07-regularisation
  - caption: Implementation
    chapters:
      - file: chapters/08-linear-classifier
      - file: chapters/09-nonlinear-classifier
      - file: chapters/10-optimum
  - caption: Comparison
    chapters:
      - file: chapters/11-protocol
      - file: chapters/12-optimisers
      - file: chapters/13-linear-vs-nonlinear
      - file: chapters/14-l1-vs-l2
      - file: chapters/15-case-studies
      - file: chapters/16-conclusions
  - caption: Appendix
    chapters:
      - file: chapters/17-own-data
      - file: chapters/18-common-slips
      - file: chapters/19-checked-results
      - file: chapters/20-api
      - file: chapters/21-glossary
      - file: chapters/22-bibliography
