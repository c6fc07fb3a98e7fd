# arules, as worker.py runs the other tools: it mines or scores, logs each run, and writes its answer.
suppressPackageStartupMessages({
  library(arules)
  library(nanoparquet)
})
job <- as.list(commandArgs(trailingOnly = TRUE))
names(job) <- c("folder", "runs", "budget", "algorithm", "data", "operation", "support", "confidence")
log_line <- function(...) cat(..., "\n", file = file.path(job$folder, "runs"), append = TRUE)

# Straight into the sparse matrix: as(split(...), "transactions") is many times slower.
as_items <- function(owner, item, owners, labels) {
  cells <- Matrix::sparseMatrix(i = match(item, labels), j = owner, dims = c(length(labels), owners))
  new("itemMatrix", data = cells, itemInfo = data.frame(labels = as.character(labels)))
}

load_baskets <- function() {
  rows <- read_parquet(job$data)
  tids <- unique(rows$tid)
  as(as_items(match(rows$tid, tids), rows$item, length(tids), unique(rows$item)), "transactions")
}

mine <- function(baskets) {
  n <- length(baskets)
  support <- (ceiling(as.numeric(job$support) * n - 1e-9) - 0.5) / n
  confidence <- as.numeric(job$confidence)
  quiet <- list(verbose = FALSE)
  if (job$algorithm == "eclat") {
    sets <- eclat(baskets, list(support = support, maxlen = 100), quiet)
    return(ruleInduction(sets, confidence = confidence))
  }
  apriori(baskets, list(support = support, confidence = confidence, minlen = 2, maxlen = 100, maxtime = 0),
          control = quiet)
}

score <- function(baskets) {
  given <- read_parquet(file.path(job$folder, "rules.parquet")) # a row for each item of an antecedent
  side <- function(items) as_items(given$rule, items, max(given$rule), itemLabels(baskets))
  found <- new("rules", lhs = side(given$antecedent), rhs = side(given$consequent))
  quality(found) <- interestMeasure(found, c("support", "confidence", "lift"), baskets, reuse = FALSE)
  found
}

log_line()
spent <- 0
for (run in seq_len(as.integer(job$runs))) {
  seconds <- system.time({
    baskets <- load_baskets()
    found <- if (job$operation == "mine") mine(baskets) else score(baskets)
  })[["elapsed"]]
  log_line(seconds, gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
  spent <- spent + seconds
  if (spent > as.numeric(job$budget)) break
}

n11 <- quality(found)$support * length(baskets)
answer <- data.frame(
  antecedent = labels(lhs(found), itemSep = "\t", setStart = "", setEnd = ""),
  consequent = labels(rhs(found), setStart = "", setEnd = ""),
  n11 = round(n11),
  covered = round(n11 / quality(found)$confidence)
)
write_parquet(answer, file.path(job$folder, "answer.parquet"))
