format: jb-book
root: index
parts:
  - caption: Background
    chapters:
      - file: mdps
  - caption: Softmax policy gradient
    chapters:
      - file: pg/index
      - file: pg/gradient
      - file: pg/hard_mdp
      - file: pg/q_functions
      - file: pg/monotonicity
      - file: pg/ordering
      - file: pg/recursions
      - file: pg/dynamics
      - file: pg/visitation_lower
      - file: pg/visitation_upper
      - file: pg/first_crossings
      - file: pg/initial_stage
      - file: pg/intermediate_stage
      - file: pg/final_stage
      - file: pg/theorems
      - file: pg/blowup
      - file: pg/model
  - caption: REPS
    chapters:
      - file: reps/index
      - file: reps/duality
      - file: reps/smoothness
      - file: reps/gradient_to_policy
      - file: reps/dual_bound
      - file: reps/accelerated
      - file: reps/convergence
      - file: reps/concentration
      - file: reps/estimators
      - file: reps/sgd
      - file: reps/tsallis
      - file: reps/tsallis_convergence
      - file: reps/model
  - caption: What stands
    chapters:
      - file: errata
      - file: standing
      - file: loose
      - file: equations
      - file: bibliography
  - caption: Manual
    chapters:
      - file: manual/getting_started
      - file: manual/tutorial
      - file: gallery
      - file: manual/verdicts
      - file: manual/search
      - file: manual/proving
      - file: manual/theorems
      - file: manual/models
      - file: manual/library
      - file: manual/theory_mdp
      - file: manual/lemmas_mdp
      - file: manual/theory_convex
      - file: manual/lemmas_convex
      - file: manual/theory_probability
      - file: manual/coq
      - file: manual/lemmas_probability
      - file: manual/report
      - file: manual/book
      - file: manual/notebooks
      - file: manual/commands
      - file: manual/files
      - file: manual/crossings
      - file: manual/regression
      - file: manual/deep_runs
      - file: manual/benchmarks
      - file: manual/architecture
      - file: manual/api
      - file: manual/glossary
