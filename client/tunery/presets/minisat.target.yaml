target:
  command: $command
  param_format: -{name}={value}
  param_formats:
    luby: {on: -luby, off: -no-luby}
    rnd-init: {on: -rnd-init, off: -no-rnd-init}
    pre: {on: -pre, off: -no-pre}
    elim: {on: -elim, off: -no-elim}
    asymm: {on: -asymm, off: -no-asymm}
    rcheck: {on: -rcheck, off: -no-rcheck}
  success_exit_codes: [10, 20]
  answer: ^((?:UN)?SATISFIABLE)
