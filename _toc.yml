format: jb-book
root: chapters/00-abstract
defaults:
  numbered: 1
parts:
  - caption: "Before you start"
    chapters:
      - file: chapters/01-notation
  - caption: "Core: derivation"
    chapters:
      - file: chapters/02-linear-scores
      - file: chapters/03-softmax
      - file: chapters/04-sgd
      - file: chapters/05-gradient
      - file: chapters/06-basis-functions
      - file: chapters/07-regularisation
  - caption: "Core: implementation"
    chapters:
      - file: chapters/08-linear-classifier
      - file: chapters/09-nonlinear-classifier
      - file: chapters/10-lab
  - caption: "Core: comparison"
    chapters:
      - file: chapters/11-experiments
      - file: chapters/12-conclusions
  - caption: "Your turn"
    chapters:
      - file: chapters/13-assignment
      - file: chapters/14-common-mistakes
  - caption: "Going further"
    chapters:
      - file: chapters/15-optimisers
      - file: chapters/16-newton
      - file: chapters/17-hidden-layer
      - file: chapters/18-fair-comparisons
      - file: chapters/19-case-studies
      - file: chapters/20-choosing-a-basis
      - file: chapters/21-benchmark
  - caption: "Use it"
    chapters:
      - file: chapters/22-own-data
      - file: chapters/23-instructors
  - caption: "Reference"
    chapters:
      - file: chapters/24-checked-results
      - file: chapters/25-api
      - file: chapters/26-glossary
      - file: chapters/27-bibliography
      - file: chapters/28-licences
