target:
  command: $command
  param_formats:
    sat-prepro: {preset: ''}
    heuristic: {preset: ''}
    score-res: {preset: ''}
    sign-def: {preset: ''}
    save-progress: {preset: ''}
    restarts: {preset: ''}
    deletion: {preset: ''}
    del-glue: {preset: ''}
    strengthen: {preset: ''}
    otfs: {preset: ''}
    update-lbd: {preset: ''}
    reverse-arcs: {preset: ''}
    contraction: {preset: ''}
  success_exit_codes: [10, 20, 30]
  # The optimum if there is one, else whether there is a model.
  answer: '^(?:[sc] )?(?:Optimization +: )?((?:UN)?SATISFIABLE|(?<=: )[-\d ]+)$$'
