/** The biggest history. A smaller one makes a quick trial. */
export const BIG_MB = Number(process.env.SIGNALBOX_BENCH_MB ?? 680)
