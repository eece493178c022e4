# The real irace on the solver server. Arguments are name=value.
suppressMessages(library(irace))
pairs <- strsplit(commandArgs(trailingOnly = TRUE), "=")
task <- setNames(lapply(pairs, function(pair) as.numeric(pair[2])), sapply(pairs, `[`, 1))
timed <- task$timed == 1
server <- socketConnection("127.0.0.1", task$port, blocking = TRUE, open = "r+", timeout = 86400, options = "no-delay")
parameters <- readParameters("parameters.txt")
# A switch is "--name ", with the name as it was before R's rules changed it.
switches <- sub("^-", "", parameters$switches[parameters$names])

ask <- function(head, configuration) {
  values <- unlist(configuration[parameters$names])
  active <- !is.na(values)
  writeLines(paste(head, paste0(switches[active], "'", values[active], "'", collapse = " ")), server)
  strsplit(sub("^[^:]*: ", "", readLines(server, 1)), ", ")[[1]]
}

runner <- function(experiment, scenario) {
  cap <- if (timed) experiment$bound else Inf
  reply <- ask(paste(experiment$instance, 0, cap, 0, experiment$seed), experiment$configuration)
  seconds <- max(as.numeric(reply[2]), 1e-3)
  # irace itself applies the penalty to a cost of boundMax, and knows a capped run by its bound.
  cost <- if (!timed) as.numeric(reply[4]) else switch(reply[1], SAT = seconds, TIMEOUT = cap, scenario$boundMax)
  list(cost = cost, time = seconds)
}

# irace has no callback, so its choice of elites after each race is watched.
extract_elites <- irace:::extractElites
assignInNamespace("extractElites", ns = "irace", function(...) {
  elites <- extract_elites(...)
  ask("incumbent", elites[1, ])
  elites
})

scenario <- list(
  parameters = parameters, targetRunner = runner, instances = as.character(seq_len(task$instances) - 1),
  initConfigurations = readConfigurationsFile("default.txt", parameters),
  seed = task$seed, logFile = "", quiet = TRUE, deterministic = task$deterministic == 1, minMeasurableTime = 1e-3
)
budget <- if (task$runs > 0) list(maxExperiments = task$runs) else list(maxTime = task$solver_time)
capping <- if (timed) list(capping = TRUE, boundMax = task$cutoff, boundPar = task$penalty, boundDigits = 2)
invisible(ask("incumbent", irace(c(scenario, budget, capping))[1, ]))
